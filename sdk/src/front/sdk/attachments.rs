//! Bytes among a call's arguments. They travel raw, and each one's schema says what it becomes.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use crate::base::{Error, Result, blocking};
use crate::call::Args;
use crate::call::command::Loaded;
use crate::schema::{Extra, Kind, Schema, Types};

#[derive(Deserialize)]
pub(super) struct Attachment {
    /// The string that stands for it in the arguments.
    mark: String,
    size: usize,
    /// What it is called as a file.
    name: Option<String>,
}

/// Puts each attachment, whose content is next in `bytes`, in the place of its mark. Those that are
/// files go to a private folder, since a handler opens an upload by its path.
pub(super) fn place(
    attachments: Vec<Attachment>,
    mut bytes: Bytes,
    loaded: &Loaded,
    args: &mut Args,
) -> Result<Option<TempDir>> {
    if attachments.is_empty() {
        return Ok(None);
    }
    let mut placer = Placer { types: &loaded.types, unplaced: HashMap::new(), folder: None };
    for Attachment { mark, size, name } in attachments {
        if size > bytes.len() {
            return Err(Error::invalid("An attachment is cut off"));
        }
        placer.unplaced.insert(mark, (name, bytes.split_to(size)));
    }
    for (name, value) in args {
        let schema = loaded.definition.command.param(name).map(|param| &param.schema);
        placer.visit(value, schema).map_err(|complaint| Error::bad_argument(name, complaint))?;
    }
    Ok(placer.folder)
}

struct Placer<'a> {
    types: &'a Types,
    /// Each name and content, by its mark.
    unplaced: HashMap<String, (Option<String>, Bytes)>,
    folder: Option<TempDir>,
}

impl<'a> Placer<'a> {
    /// The error continues a sentence that starts with the argument's name.
    fn visit(&mut self, value: &mut Value, schema: Option<&'a Schema>) -> Result<(), String> {
        let choices = self.choices(schema);
        match value {
            Value::String(mark) => {
                if let Some((name, content)) = self.unplaced.remove(mark) {
                    *value = self.convert(name, &content, &choices)?;
                }
            }
            Value::Array(items) => {
                let schema = choices.iter().find_map(|it| self.types.items(it));
                items.iter_mut().try_for_each(|item| self.visit(item, schema))?;
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.visit(field, choices.iter().find_map(|it| self.field(it, key)))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn choices(&self, schema: Option<&'a Schema>) -> Vec<&'a Schema> {
        let Some(schema) = schema.map(|it| self.types.resolve(it)) else { return Vec::new() };
        match &schema.kind {
            Kind::Union(choices) => choices.iter().map(|it| self.types.resolve(it)).collect(),
            _ => vec![schema],
        }
    }

    fn field(&self, object: &'a Schema, key: &str) -> Option<&'a Schema> {
        let declared = self.types.fields(object).into_iter().find(|field| field.name == key);
        match (declared, &object.kind) {
            (Some(field), _) => Some(&field.schema),
            (None, Kind::Object { extra: Extra::Typed(values), .. }) => Some(values),
            (None, _) => None,
        }
    }

    fn convert(
        &mut self,
        name: Option<String>,
        content: &[u8],
        choices: &[&Schema],
    ) -> Result<Value, String> {
        if choices.iter().any(|it| it.kind == Kind::File) {
            let name = name.as_deref().unwrap_or("upload");
            if Path::new(name).file_name().is_none_or(|file_name| file_name != name) {
                return Err(format!("is called `{name}`, which is not the name of a file"));
            }
            let path = blocking(|| self.save(name, content));
            return path.map_err(|cause| format!("cannot be kept in a temporary file: {cause}"));
        }
        let is_text = |it: &&Schema| matches!(it.kind, Kind::String { .. });
        if choices.iter().any(is_text) && !choices.iter().any(|it| it.is_base64()) {
            let text = str::from_utf8(content).map_err(|_| "takes text, and is not UTF-8")?;
            return Ok(text.into());
        }
        // That is how serde reads a `Vec<u8>`.
        if let [Schema { kind: Kind::Array { items, .. }, .. }] = choices
            && matches!(items.kind, Kind::Integer(_))
        {
            return Ok(content.into());
        }
        Ok(BASE64_STANDARD.encode(content).into())
    }

    /// Gives the path. Each file has a folder of its own, since two may have one name.
    fn save(&mut self, name: &str, content: &[u8]) -> io::Result<Value> {
        let root = match &mut self.folder {
            Some(root) => root,
            none => none.insert(private_folder()?),
        };
        let folder = root.path().join(self.unplaced.len().to_string());
        fs::create_dir(&folder)?;
        let path = folder.join(name);
        fs::write(&path, content)?;
        Ok(serde_json::to_value(path)?)
    }
}

fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("upload-").tempdir()
}
