//! Proposition 1: the rate function inverts the regularizer.

use serde_json::Value;

use crate::checks::prelude::*;
use crate::theorems::stated::stated_within;

pub fn claim() -> Claim {
    stated_within("gao/proposition-1", include_str!("proposition-1.toml"), 250_000)
        .formerly("equality", "equality", from_format_1)
        .formerly("inequality", "inequality", from_format_1)
}

/// An instance of format 1 has one atom of loss 0 on the line and one other point, which becomes the peak of a tent.
fn from_format_1(old: &Value) -> Option<Value> {
    let number = |leaf: &Value| leaf.as_str()?.parse::<Ratio>().ok();
    let (atom, peak) = (&old["P"][0], &old["others"][0]);
    let distance = Some((number(&peak["z"][0])? - number(&atom["z"][0])?).abs()).filter(Ratio::is_positive)?;
    Some(json!({
        "P": [{ "x": atom["z"][0], "weight": "1" }], "r": old["radius"], "p": old["order"],
        "a": peak["z"][0], "b": peak["loss"], "c": number(&peak["loss"])? / distance,
    }))
}
