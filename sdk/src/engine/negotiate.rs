//! Settles which of a route's answers a call asks for: JSON, a stream, or another media type.

use std::path::Path;

use agent_cli_codegen::media::MediaType;
use http::header::ACCEPT;

use crate::base::Result;
use crate::call::{Args, Context};
use crate::client::paging::Goal;
use crate::client::{Hooks, Plan};
use crate::manifest::{Command, Returns};

/// Makes `plan` ask for that answer, and gives its kind.
pub(super) fn negotiate(cx: &Context, args: &Args, plan: &mut Plan) -> Result<Returns> {
    let command = cx.command();
    let options = cx.options();
    let returns = command.returns_for(args);
    if returns == Returns::File && options.output_file.is_none() && gives_address(command) {
        return Ok(Returns::Json);
    }
    if returns == Returns::Stream {
        if command.returns != Returns::Stream {
            expect_other_shape(plan);
        }
        return Ok(returns);
    }
    if returns == Returns::Pages {
        // A 304 has no items, which is not to say that the list has none.
        plan.route.success.clear();
    }

    // The flags that shape or page the data need it as JSON.
    let is_one_page = options.list_goal == Goal::OnePage && options.next_token.is_none();
    let needs_json = returns != Returns::File && (options.shapes_data || !is_one_page);
    if needs_json || options.awaits || command.piped_param().is_some() {
        return Ok(returns);
    }
    let asked = cx.extra_headers()?.and_then(|headers| headers.get(&ACCEPT));
    let file = options.output_file.as_deref();
    let offers = &plan.route.also_accepts;
    let chosen = match asked {
        Some(asked) => Some(asked).filter(|it| !it.contains("json") && !it.contains("*/*")),
        None => {
            offers.iter().map(String::as_str).find(|it| file.is_some_and(|file| fits(it, file)))
        }
    };
    // A typed route drops fields, so only its author can offer a way round that.
    let is_allowed = |it: &&str| {
        cx.loaded().definition.mapper.is_none() || offers.iter().any(|offer| offer == it)
    };
    let Some(chosen) = chosen.filter(is_allowed).map(str::to_owned) else { return Ok(returns) };
    plan.route.headers.insert(ACCEPT.to_string(), chosen);
    expect_other_shape(plan);
    if file.is_some() {
        return Ok(Returns::File);
    }
    Ok(if returns == Returns::Pages { Returns::Json } else { returns })
}

/// Whether a download is declared as a redirect, whose address is an answer too.
pub(super) fn gives_address(command: &Command) -> bool {
    command.route.iter().flat_map(|route| &route.success).any(|status| *status != 304)
}

/// What the route says about its usual JSON does not hold for another answer.
fn expect_other_shape(plan: &mut Plan) {
    plan.route.paging = None;
    plan.route.data.clear();
    plan.route.steps.clear();
}

/// Whether the extension of `file` stands for `media_type`.
fn fits(media_type: &str, file: &str) -> bool {
    let Some(extension) = Path::new(file).extension().and_then(|it| it.to_str()) else {
        return false;
    };
    let media_type = MediaType::new(media_type);
    // One format goes by several names, such as `text/x-yaml` and `application/yaml`.
    let format = |essence: &str| {
        let subtype = essence.rsplit('/').next().unwrap_or_default();
        subtype.trim_start_matches("x-").to_ascii_lowercase()
    };
    let wanted = format(media_type.essence());
    let extension = extension.to_ascii_lowercase();
    wanted.rsplit('+').next() == Some(&extension)
        || mime_guess::from_ext(&extension).iter_raw().any(|known| format(known) == wanted)
}
