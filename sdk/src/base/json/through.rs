//! Passes a list through an author's type an item at a time, so that no list of them is built.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::Serialize;
use serde::de::{DeserializeOwned, Deserializer, Error as _, SeqAccess, Visitor};

use super::{Buffer, Json, Outline};
use crate::base::Result;

impl Json {
    /// The same as writing what `decode::<Vec<T>>()` gives.
    pub(crate) fn through_items<T: Serialize + DeserializeOwned>(&self) -> Result<Self> {
        let mut text = Buffer::Heap(Vec::new());
        let mut parser = serde_json::Deserializer::from_str(self.as_str());
        match parser.deserialize_seq(Items::<T>(&mut text, PhantomData)) {
            Ok(len) => {
                Ok(Self { outline: Arc::new(Outline::array(len)).into(), ..Self::written(text)? })
            }
            // That way finds the place of the mismatch.
            Err(_) => Self::new(&self.decode::<Vec<T>>()?),
        }
    }
}

struct Items<'a, T>(&'a mut Buffer, PhantomData<T>);

impl<'de, T: Serialize + DeserializeOwned> Visitor<'de> for Items<'_, T> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<usize, A::Error> {
        let (mut len, mut written) = (0, Vec::new());
        self.0.push(b"[");
        while let Some(item) = items.next_element::<T>()? {
            written.clear();
            written.extend((len > 0).then_some(b','));
            serde_json::to_writer(&mut written, &item).map_err(A::Error::custom)?;
            self.0.push(&written);
            len += 1;
        }
        self.0.push(b"]");
        Ok(len)
    }
}
