//! Embeds a folder of skills. Unlike `include_dir`, it keeps run bits and needs no second crate.

use std::io;
use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};

/// `(path, content, is executable)` for each file of each skill in the first of `folders` that
/// exists. With no folder named, it is `skills`, and may be missing.
pub(crate) fn expand(folders: TokenStream) -> syn::Result<TokenStream> {
    let named = Punctuated::<LitStr, Token![,]>::parse_terminated.parse2(folders)?;
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let root = match named.iter().map(|name| package.join(name.value())).find(|path| path.is_dir())
    {
        Some(root) => root,
        None if named.is_empty() => package.join("skills"),
        None => {
            return Err(syn::Error::new_spanned(
                named,
                "there is no such folder beside Cargo.toml",
            ));
        }
    };
    let mut files = Vec::new();
    let skills = root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for skill in skills.filter(|folder| folder.join("SKILL.md").is_file()) {
        collect(&skill, &mut files).map_err(|cause| {
            syn::Error::new_spanned(&named, format!("cannot read {}: {cause}", skill.display()))
        })?;
    }
    files.sort();
    let entries = files.iter().map(|file| {
        let name = file.strip_prefix(&root).unwrap_or(file).to_string_lossy().replace('\\', "/");
        let source = file.to_string_lossy();
        let is_executable = is_executable(file);
        quote!((#name, ::std::include_bytes!(#source).as_slice(), #is_executable))
    });
    Ok(quote!(const { &[#(#entries),*] }))
}

/// Hidden files, such as `.env`, and caches stay out of the binary.
fn collect(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') || name == "__pycache__" || name == "node_modules" {
        return Ok(());
    }
    if !path.metadata()?.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    path.read_dir()?.try_for_each(|entry| collect(&entry?.path(), files))
}

/// A shebang counts too, since a checkout on Windows has no run bits.
fn is_executable(file: &Path) -> bool {
    #[cfg(unix)]
    if file.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o100 != 0) {
        return true;
    }
    std::fs::read(file).is_ok_and(|content| content.starts_with(b"#!"))
}
