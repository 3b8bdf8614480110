//! A document is refused, or it gives a sound CLI that survives its catalog and every renderer.

#![no_main]

use agent_cli_codegen::import::{Changes, Importer, Settings, to_rust};
use agent_cli_codegen::render::{self, clictl, skill};
use agent_cli_codegen::{Catalog, tools};
use agent_cli_sdk::Cli;

libfuzzer_sys::fuzz_target!(|document: &str| {
    let settings = Settings::default();
    let Ok(import) = Importer::new("probe", &settings).import(document) else { return };
    let catalog = Catalog::from(&import.manifest);
    let manifest = catalog.manifest().unwrap();
    assert_eq!(manifest.commands.len(), import.manifest.commands.len());
    for command in &import.manifest.commands {
        assert_eq!(catalog.command(&command.name).unwrap().as_ref(), Some(command));
        let _may_refuse = to_rust(command, &manifest.types);
    }
    Cli::new("probe", "1.0.0").imported(catalog.as_str().to_owned()).check().unwrap();

    let again = Importer::new("probe", &settings).previous(&manifest).import(document).unwrap();
    assert_eq!(Catalog::from(&again.manifest).as_str(), catalog.as_str());
    Changes::between(&manifest, &again.manifest);

    render::typescript(&manifest).unwrap();
    render::python(&manifest).unwrap();
    let _may_refuse = (render::treg(&manifest), clictl::spec(&manifest, clictl::Protocol::Http));
    let starter = skill::starter(&manifest, "probe").unwrap();
    skill::splice(&starter, &skill::generate(&manifest).unwrap().block).unwrap();
    for tool in tools::tools(&manifest.commands, &manifest.types) {
        assert_eq!(tool.input_schema()["type"], "object");
    }
});
