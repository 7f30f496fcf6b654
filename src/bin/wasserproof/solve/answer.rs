//! What `solve` prints, on any kind of domain.

use anyhow::Result;
use serde_json::{Value, json};
use wasserproof::number::{Ratio, Real};
use wasserproof::transport::Ground;

use crate::global::Global;
use crate::ground;
use crate::output::{self, json_number};

/// A worst case, with the setting in which it was found.
pub struct Answer {
    pub value: Real,
    pub nominal: Real,
    pub gain: Real,
    pub multiplier: Option<Ratio>,
    /// Why the enclosure is wider than the tolerance, if it is.
    pub too_wide: Option<String>,
    pub radius: Ratio,
    pub ground: Ground,
    /// The coordinates' names.
    pub names: Vec<String>,
    /// The domain, in words.
    pub domain: String,
}

impl Answer {
    pub fn print(&self, global: &Global) -> Result<()> {
        if let Some(reason) = &self.too_wide {
            output::warn(&format!("warning: the enclosure is wider than the tolerance: {reason}"));
        }
        if global.json { output::print_json(&self.json()) } else { output::print(&self.text()) }
    }

    fn json(&self) -> Value {
        let (gain_lower, gain_upper) = ground::outward(&self.gain);
        let fixed: Vec<&String> = self.ground.fixed.iter().map(|&axis| &self.names[axis]).collect();
        let more = [
            ("nominal", json_number(self.nominal.to_f64())),
            ("gain", json_number(self.gain.to_f64())),
            ("gain_lower", json_number(gain_lower)),
            ("gain_upper", json_number(gain_upper)),
            ("multiplier", self.multiplier.as_ref().map(|multiplier| json_number(multiplier.to_f64())).into()),
            ("too_wide", json!(self.too_wide)),
            ("radius", json!(self.radius)),
            ("order", json!(self.ground.order)),
            ("norm", json!(self.ground.norm)),
            ("fixed", json!(fixed)),
            ("domain", json!(self.domain)),
        ];
        let mut object = ground::value_json(&self.value, self.value.exact());
        object.extend(more.map(|(key, value)| (key.to_owned(), value)));
        object.into()
    }

    fn text(&self) -> String {
        let mut lines = ground::value_lines(&self.value, self.value.exact());
        lines.extend([("nominal", ground::number(&self.nominal)), ("gain", ground::number(&self.gain))]);
        lines.extend(self.multiplier.as_ref().map(|multiplier| ("multiplier", ground::number(&multiplier.into()))));
        lines.extend(self.too_wide.clone().map(|reason| ("too wide", reason)));
        lines.push(("radius", super::files::exact_text(&self.radius)));
        lines.extend(ground::ground_lines(&self.ground, &self.names));
        lines.push(("domain", self.domain.clone()));
        ground::aligned(&lines)
    }
}
