//! Instances on which one term of a guarantee matters most, so that a mutant of that term fails.

use serde_json::{Value, json};

/// An instance on which the term `√(τt/n)` outweighs the others.
pub fn far_tail() -> Value {
    json!({ "family": "ball", "d": 1, "s": 10, "B": 100, "n": 10000, "t": 40 })
}

/// An instance on which the complexity of the class outweighs the other terms.
pub fn high_dimension() -> Value {
    json!({ "family": "ball", "d": 400, "s": 1, "B": 100, "n": 10000, "t": 4 })
}

/// An instance on which the curvature outweighs the other terms.
pub fn paraboloid() -> Value {
    json!({ "family": "paraboloids", "blocks": 1, "d": 1, "s": 1, "ħ": 100, "n": 1, "t": 40 })
}

/// An instance on which the largest gap is nearly twice the Rademacher average.
pub fn many_subsets() -> Value {
    json!({ "family": "subsets", "n": 128, "points": 4096, "κ": 8, "t": 3 })
}

/// One function, whose gap at a point of mass 1/100 exceeds the bound up to the level 4.595.
pub fn rare_point(level: &str) -> Value {
    json!({
        "family": "table", "points": 2, "weights": [1, 99], "class": [{ "f": [0, 1] }], "n": 1, "spacing": [1],
        "t": level,
    })
}
