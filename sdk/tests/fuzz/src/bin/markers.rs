//! Generating a skill's block changes nothing outside it, and doing so again changes nothing.

#![no_main]

use agent_cli_codegen::manifest::{Command, Manifest};
use agent_cli_codegen::render::skill;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, prose) = input.split_once('\0').unwrap_or((input, ""));
    let mut manifest = Manifest::new("probe", "1.0.0");
    manifest.description = prose.to_owned();
    let mut command = Command::new("get");
    command.summary = prose.to_owned();
    manifest.commands.push(command);
    let block = skill::generate(&manifest).unwrap().block;

    skill::splice(&skill::starter(&manifest, "probe").unwrap(), &block).unwrap();
    let Ok(once) = skill::splice(text, &block) else { return };
    assert_eq!(skill::splice(&once, &block).unwrap(), once);
    assert_eq!(skill::splice(&once, "").unwrap(), skill::splice(text, "").unwrap());
});
