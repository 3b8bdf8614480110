//! A paged list in a handler's hands.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Outcome, Output, Payload, Seal};
use crate::base::{Json, Result};
use crate::call::command::Schemas;
use crate::client::paging::Pager;
use crate::manifest::Returns;
use crate::schema::Schema;

/// A list of `T` that has not been fetched yet.
///
/// Return it, and the command takes `--all-pages`, `--max-items` and `--next-token`. Or walk it:
///
/// ```
/// # use agent_cli_sdk::prelude::*;
/// # #[model] struct Order { cents: u64 }
/// # async fn total(cx: &Context) -> Result<u64> {
/// let paging = Paging::cursor("cursor", "/next_cursor");
/// let mut orders: Pages<Order> = cx.get("/orders").data("/orders").pages(paging)?;
/// let mut cents = 0;
/// while let Some(page) = orders.next().await? {
///     cents += page.iter().map(|order| order.cents).sum::<u64>();
/// }
/// # Ok(cents)
/// # }
/// ```
#[derive(Debug)]
#[must_use]
pub struct Pages<T>(Box<Pager>, PhantomData<fn() -> T>);

impl<T> Pages<T> {
    pub(crate) fn new(pager: Pager) -> Self {
        Self(Box::new(pager), PhantomData)
    }
}

impl<T: DeserializeOwned> Pages<T> {
    /// The next page's items, or `None` after the last.
    ///
    /// If the list has ended but may lack items, the error `incomplete_list` takes the place of `None`.
    pub async fn next(&mut self) -> Result<Option<Vec<T>>> {
        match self.0.next_page().await? {
            Some(page) => page.items.decode().map(Some),
            None => self.0.pagination()?.require_whole().map(|()| None),
        }
    }
}

impl<T: Serialize + DeserializeOwned + JsonSchema> Output for Pages<T> {
    type Data = Vec<T>;
    const RETURNS: Returns = Returns::Pages;

    fn schema(schemas: &mut Schemas) -> Schema {
        schemas.output::<Vec<T>>()
    }

    fn into_outcome(mut self, _: Seal) -> Result<Outcome> {
        self.0.mapper = Some(Json::through_items::<T>);
        Ok(Payload::Pages(self.0).into())
    }
}
