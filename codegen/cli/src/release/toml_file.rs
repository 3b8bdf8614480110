//! Adds keys to someone's TOML file, and leaves the rest of it as it is.

use toml_edit::{DocumentMut, Item, Table, TableLike, TomlError};

const BOM: &str = "\u{feff}";

pub struct TomlFile {
    document: DocumentMut,
    has_bom: bool,
    has_crlf: bool,
}

impl TomlFile {
    pub fn parse(text: &str) -> Result<Self, TomlError> {
        Ok(Self {
            document: text.trim_start_matches(BOM).parse()?,
            has_bom: text.starts_with(BOM),
            has_crlf: text.contains("\r\n"),
        })
    }

    pub fn get(&self, path: &[&str]) -> Option<&Item> {
        path.iter().try_fold(self.document.as_item(), |item, key| item.get(key))
    }

    pub fn list(&self, path: &[&str]) -> Option<Vec<&str>> {
        Some(self.get(path)?.as_array()?.iter().filter_map(|it| it.as_str()).collect())
    }

    /// Sets `key` in the table at `tables` unless it has a value, and says whether it did.
    pub fn add(&mut self, tables: &[&str], key: &str, value: &str) -> bool {
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for name in tables {
            if !table.contains_key(name) {
                let mut empty = Table::new();
                empty.set_implicit(true);
                table.insert(name, Item::Table(empty));
            }
            match table.get_mut(name).and_then(Item::as_table_like_mut) {
                Some(inner) => table = inner,
                // cargo refuses such a file, and names the mistake.
                None => return false,
            }
        }
        let is_missing = !table.contains_key(key);
        if is_missing {
            table.insert(key, toml_edit::value(value));
        }
        is_missing
    }

    pub fn text(&self) -> String {
        let mut text = self.document.to_string();
        if self.has_crlf {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if self.has_bom {
            text.insert_str(0, BOM);
        }
        text
    }
}
