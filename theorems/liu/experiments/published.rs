//! Tables 1 to 3, digit for digit as Liu et al. print them.

use serde::Deserialize;

use super::protocol::{Table, TestSet};
use crate::number::{Ratio, Real};

/// A decimal, and all the numbers that round to it.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Printed {
    pub value: Ratio,
    pub range: Real,
}

/// A row of a table. The spreads are the figures after ±, which Table 1 gives in percent.
#[derive(Debug, Clone, Deserialize)]
pub struct Published {
    table: u8,
    pub task: String,
    pub test_set: TestSet,
    pub shift: f64,
    pub erm: Printed,
    pub erm_spread: Printed,
    pub wdro: Printed,
    pub wdro_spread: Printed,
    /// The column "Improvement", which Table 3 lacks.
    pub gain: Option<Printed>,
    pub gain_spread: Option<Printed>,
}

impl TryFrom<String> for Printed {
    type Error = crate::number::NumberError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let value: Ratio = text.parse()?;
        let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let half_unit = Ratio::from(10).pow(-(decimals as i64)) / 2;
        Ok(Self { range: Real::between(&value - &half_unit, &value + half_unit), value })
    }
}

impl Published {
    /// The rows of a table.
    pub fn rows(table: Table) -> Vec<Self> {
        let reader = csv::Reader::from_reader(include_bytes!("published.csv").as_slice());
        let rows = reader.into_deserialize::<Self>().map(|row| row.expect("the tables are well formed"));
        rows.filter(|row| row.table == table.number()).collect()
    }

    /// WDRO's gain: the printed one, or else the difference of the two columns.
    pub fn gain(&self) -> Printed {
        self.gain.clone().unwrap_or_else(|| self.difference())
    }

    /// WDRO's column less ERM's.
    pub fn difference(&self) -> Printed {
        Printed { value: &self.wdro.value - &self.erm.value, range: &self.wdro.range - &self.erm.range }
    }

    /// Whether a score is within three standard errors of the printed one for ERM, the figure after ± being one.
    pub fn matches_erm(&self, score: f64) -> bool {
        let (printed, spread) = (self.erm.value.to_f64(), self.erm_spread.value.to_f64());
        let error = if self.table == Table::One.number() { printed * spread / 100.0 } else { spread };
        (score - printed).abs() <= 3.0 * error
    }

    /// The figure after the gain's ±; 0 if there is none.
    pub fn gain_spread(&self) -> Real {
        self.gain_spread.as_ref().map_or(Real::ZERO, |spread| spread.range.clone())
    }
}
