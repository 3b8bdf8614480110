//! The Python package.

mod clients;
mod function;
mod meta;
mod syntax;

use askama::Template;

use self::meta::MetaKeys;
use self::syntax::{Imports, declaration, identifier};
use super::binary::{Binaries, wheel};
use super::client::Namespace;
use super::model::Model;
use super::package_version;
use crate::Error;
use crate::manifest::Manifest;
use crate::render::{File, literal};
use crate::text::one_line;

/// What the generated modules import or define.
const RESERVED: &[&str] = &[
    "Any",
    "AsyncCli",
    "AsyncClient",
    "AsyncPage",
    "AsyncStream",
    "Cli",
    "Client",
    "False",
    "Literal",
    "Mapping",
    "NoReturn",
    "None",
    "NotRequired",
    "OMIT",
    "Omit",
    "Options",
    "Page",
    "PageOptions",
    "PathLike",
    "Result",
    "SavedFile",
    "Stream",
    "TaskOptions",
    "True",
    "TypeAlias",
    "TypedDict",
    "Unpack",
];

struct Package<'a> {
    manifest: &'a Manifest,
    /// The name to import.
    name: String,
    /// The name to install.
    distribution: String,
    version: String,
    carries_binary: bool,
    declarations: String,
    type_imports: Imports,
    meta: MetaKeys<'a>,
    sample: String,
}

crate::templates! {
    fn files(package: Package);

    #[derive(Template)]
    Readme "python/README.md" => "README.md",
    Project "python/pyproject.toml.in" => "pyproject.toml",
    Init "python/init.py" => format!("src/{}/__init__.py", package.name),
    TypeFile "python/types.py" => format!("src/{}/types.py", package.name),
    Envelope "python/envelope.py" => format!("src/{}/_envelope.py", package.name),
    Arguments "python/arguments.py" => format!("src/{}/_arguments.py", package.name),
    Numbers "python/numbers.py" => format!("src/{}/_numbers.py", package.name),
    Call "python/call.py" => format!("src/{}/_call.py", package.name),
    Child "python/child.py" => format!("src/{}/_child.py", package.name),
    Pool "python/pool.py" => format!("src/{}/_pool.py", package.name),
    Blocking "python/blocking.py" => format!("src/{}/_blocking.py", package.name),
    Asynchronous "python/asynchronous.py" => format!("src/{}/_asynchronous.py", package.name),
}

/// A package for Python 3.10 and later, with no runtime dependency.
pub fn python(manifest: &Manifest) -> Result<Vec<File>, Error> {
    python_with_binaries(manifest, Binaries::default())
}

/// The package of [`python`], whose wheels each install one of `binaries` as the command.
pub fn python_with_binaries(manifest: &Manifest, binaries: Binaries) -> Result<Vec<File>, Error> {
    manifest.packages.check().map_err(Error::new)?;
    let mut model = Model::new(manifest, RESERVED);
    let root = Namespace::root(manifest, &mut model);
    let sample = root.first_read().map(|method| method.sample(identifier, "..."));
    let type_imports = Imports::default();
    let declarations: Vec<_> =
        model.declarations.iter().map(|it| declaration(it, &type_imports)).collect();
    let distribution = manifest.python_package();
    let name = identifier(&distribution.to_lowercase());
    let carries_binary = !binaries.is_empty();
    let mut files = files(&Package {
        manifest,
        name: name.clone(),
        version: if carries_binary { wheel::version(manifest) } else { package_version(manifest) },
        carries_binary,
        distribution: distribution.clone(),
        declarations: declarations.join("\n\n"),
        type_imports,
        meta: MetaKeys::of(manifest),
        sample: sample.unwrap_or_default(),
    })?;
    files.extend(clients::modules(&root, &format!("src/{name}"))?);
    files.push(File::new(format!("src/{name}/py.typed"), ""));
    if carries_binary {
        files.extend(wheel::files(manifest, &name, &distribution, binaries)?);
    }
    Ok(files)
}
