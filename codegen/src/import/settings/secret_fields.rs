//! Decides what becomes of the secrets that imported commands return.

use std::collections::{BTreeSet, HashSet};

use crate::import::report::{Finding, Findings};
use crate::manifest::{Command, Manifest, SecretFinder, Secrets};
use crate::schema::Kind;

/// A read masks them. A write shows them unless a rule says otherwise, since a secret that is
/// masked in the one response that has it is lost.
pub(super) fn review(manifest: &mut Manifest, findings: &mut Findings) {
    let finder = SecretFinder::new(&manifest.types);
    for command in &mut manifest.commands {
        if !finder.is_returned_by(command) {
            // A rule may select more commands than have secrets.
            command.secrets = None;
            continue;
        }
        finder.mask_if_read(command);
        if command.secrets.is_none() {
            command.secrets = Some(Secrets::Issued);
            let message = "The write returns a secret field, which is shown in case the API gives \
                           it only once. If it can be read again, have it masked";
            findings.add_for(&*command, Finding::new(message).fix_command("secrets = \"masked\""));
        }
    }
    report_unknown_names(manifest, findings);
}

/// A mistyped name would mask nothing, and nobody would notice.
fn report_unknown_names(manifest: &Manifest, findings: &mut Findings) {
    let paths: BTreeSet<_> = manifest.commands.iter().flat_map(|it| &it.secret_fields).collect();
    if paths.is_empty() {
        return;
    }
    let mut declared = HashSet::new();
    let results = manifest.commands.iter().flat_map(Command::results);
    for schema in results.chain(manifest.types.0.values()) {
        schema.walk(&mut |part| {
            if let Kind::Object { fields, .. } = &part.kind {
                declared.extend(fields.iter().map(|field| field.name.as_str()));
            }
        });
    }
    for path in paths {
        if !declared.contains(path.as_str()) && !path.split('.').all(|it| declared.contains(it)) {
            findings.add(Finding::new(format!(
                "`secret_fields` names `{path}`, which the document does not declare. It is masked \
                 if a response has it; check its spelling"
            )));
        }
    }
}
