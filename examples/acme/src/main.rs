//! The `acme` binary.

fn main() -> std::process::ExitCode {
    acme::cli().run()
}
