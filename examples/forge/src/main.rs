//! The `forge` binary.

fn main() -> std::process::ExitCode {
    forge::cli().run()
}
