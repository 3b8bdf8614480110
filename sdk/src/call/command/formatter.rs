//! An author's function that shows a result to people.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::{Json, Result};
use crate::call::screen::Screen;

type Text = Box<dyn Fn(Value) -> Result<String> + Send + Sync>;
type Render = Box<dyn Fn(&Json, &mut Screen) -> Result<()> + Send + Sync>;

/// Either fails only if the data does not have the function's type.
pub enum Formatter {
    /// Returns the text.
    Text(Text),
    /// Writes to a screen.
    Render(Render),
}

impl Formatter {
    /// For `text = …`.
    pub fn text<T: DeserializeOwned + 'static>(format: fn(&T) -> String) -> Self {
        Self::Text(Box::new(move |data| Ok(format(&Json::from(data).decode()?))))
    }

    /// For `render = …`.
    pub fn render<T: DeserializeOwned + 'static>(render: fn(&T, &mut Screen)) -> Self {
        Self::Render(Box::new(move |data, screen| data.decode().map(|data| render(&data, screen))))
    }
}

impl std::fmt::Debug for Formatter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Formatter").finish_non_exhaustive()
    }
}
