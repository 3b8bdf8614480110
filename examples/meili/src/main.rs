//! The `meili` binary.

fn main() -> std::process::ExitCode {
    meili::cli().run()
}
