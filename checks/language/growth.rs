//! Lines with unnamed constants: hold fixed what the constants may depend on, drive the rest to
//! extremes, and see whether the size that they need keeps growing.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::constants::{Gauge, LEAST, Lean, Need};
use super::dial::{Dial, Motion};

use super::hypotheses::conflict;
use super::line::Line;
use super::shapes::Shaper;
use super::step::{Step, repeated};
use super::variable::{Assignment, Value};
use crate::checks::case::draw::Style;
use crate::checks::{Evidence, Inline, Lab, Measurement, Outcome, Relation, Stop, Support, counted, two_digits};
use crate::expr::syntax::Sign;
use crate::number::Ratio;

/// A drive changes a number by up to this factor at each of its stages.
const STRIDE: i64 = 16;
const STAGES: i64 = 20;
/// The fewest stages that must be resolved to call a growth steady.
const FEWEST_STAGES: usize = 4;
/// The drives tried from one instance.
const DRIVES: usize = 4;
/// The instances tried under one choice of what is held fixed.
const GROUP: u64 = 3;
/// With fewer instances than this, finding no growth says nothing.
const FEWEST_INSTANCES: usize = 20;

struct Driver<'a> {
    gauge: Gauge<'a>,
    shaper: Shaper<'a>,
    tested: usize,
    unresolved: usize,
    undefined: usize,
    drives: usize,
    /// Whether some instance was satisfied only by a constant of zero, or a small one.
    zero_helps: bool,
    /// The largest size that an instance needed.
    largest: f64,
}

/// The size of a constant, from its binary logarithm.
fn shown(size: f64) -> String {
    if size <= LEAST { "0".to_owned() } else { two_digits(libm::exp2(size)) }
}

/// Whether sizes, given as binary logarithms, rise without slowing.
///
/// A drive that ran to its end may rise as slowly as a logarithm. One that the enclosures cut short
/// must rise like a power, and to a large size, since a bounded size can rise for a few stages too.
fn is_steady(sizes: &[f64]) -> bool {
    const LEAST_RISE: f64 = 0.25;
    const LARGE: f64 = 6.0;
    let Some(tail) = sizes.last_chunk::<FEWEST_STAGES>().filter(|tail| tail[0] > LEAST) else { return false };
    let (values, least) =
        if sizes.len() == STAGES as usize { (tail.map(libm::exp2), 0.0) } else { (*tail, LEAST_RISE) };
    let rises = values.into_iter().tuple_windows().map(|(before, after)| after - before);
    let is_large = sizes.len() == STAGES as usize || tail[FEWEST_STAGES - 1] >= LARGE;
    is_large && rises.tuple_windows().all(|(before, after)| before > least && after >= 0.95 * before)
}

pub fn measure(line: &Line, lab: &Lab) -> Outcome<Measurement> {
    let assertion = &line.assertion;
    let dependencies = |constant: &usize| assertion.inputs(&assertion.constants[*constant].depends_on).0;
    let all: Vec<usize> = line.constants.iter().flat_map(dependencies).sorted().dedup().collect();
    let holdings = [all].into_iter().chain(line.constants.iter().map(dependencies)).unique().collect_vec();
    let relations = match line.relation().sign {
        Sign::Equal => vec![Relation::AtMost, Relation::AtLeast],
        sign => vec![super::sides::relation(sign)],
    };
    // Hypotheses on the constants are no bar to drawing an instance.
    let plain =
        line.hypotheses.iter().copied().filter(|index| assertion.inputs_of(&assertion.hypotheses[*index]).1.is_empty());
    let mut drawn = line.clone();
    drawn.hypotheses = plain.collect();
    let gauge = Gauge { line, measured: Vec::new(), relation: relations[0], work: 0 };
    let shaper = Shaper::new(&drawn, lab.rng(0));
    let mut driver =
        Driver { gauge, shaper, tested: 0, unresolved: 0, undefined: 0, drives: 0, zero_helps: false, largest: LEAST };
    let (work, instances) = (line.work * lab.effort().pick(2, 20), lab.effort().pick(3000, 30_000));
    for (round, held) in holdings.iter().cycle().enumerate() {
        if driver.gauge.work + driver.shaper.work > work || driver.tested > instances || round > instances {
            break;
        }
        let is_held = |constant: &usize| dependencies(constant).iter().all(|variable| held.contains(variable));
        driver.gauge.measured = line.constants.iter().copied().filter(is_held).collect();
        if let Some(evidence) = driver.group(held, &relations, round as u64)? {
            return Ok(Measurement::new(Support::Against, Evidence::Numeric, driver.tested, evidence));
        }
    }
    Ok(driver.conclusion(&relations, lab))
}

impl Driver<'_> {
    fn names(&self) -> String {
        self.gauge.measured.iter().map(|index| &self.gauge.line.assertion.constants[*index].name).join(" and ")
    }

    fn instance(&self, assignment: &Assignment) -> String {
        Inline(&self.gauge.line.assertion.tree(assignment)).to_string()
    }

    fn need(&mut self, assignment: &Assignment) -> Outcome<Option<Need>> {
        match self.gauge.need(assignment) {
            Err(broken @ Stop::Broken(_)) => Err(broken),
            Err(stop) => {
                self.undefined += usize::from(matches!(stop, Stop::Undefined(_)));
                Ok(None)
            }
            Ok(need) => Ok(Some(need)),
        }
    }

    /// Tries some instances that agree on the held variables, and gives any evidence against the line.
    fn group(&mut self, held: &[usize], relations: &[Relation], round: u64) -> Outcome<Option<String>> {
        self.shaper.free = self.gauge.line.variables.clone();
        let style = if round.is_multiple_of(3) { Style::Numbered(round / 3) } else { Style::Small };
        let Some(first) = self.shaper.complete(&serde_json::Value::Null, style) else { return Ok(None) };
        let first = self.shaper.mend(first);
        self.shaper.free.retain(|variable| !held.contains(variable));
        let (mut floor, mut ceiling) = ((LEAST, first.clone()), (f64::INFINITY, first.clone()));
        for member in 0..if self.shaper.free.is_empty() { 1 } else { GROUP } {
            let base = self.member(&first, member);
            for relation in relations {
                self.gauge.relation = *relation;
                let Some(need) = self.need(&base)? else { continue };
                self.tested += 1;
                let Need::Size { fails, holds, leans } = &need else {
                    if need == Need::Impossible {
                        return Ok(Some(self.impossible(&base)));
                    }
                    self.unresolved += 1;
                    continue;
                };
                self.unresolved += usize::from(holds.is_infinite());
                self.zero_helps |= leans.contains(&Lean::Zero) && relations.len() == 1;
                self.largest = self.largest.max(*fails);
                if leans == &[Lean::Large] && *fails > floor.0 {
                    floor = (*fails, base.clone());
                } else if leans.len() == 1
                    && let Some(size) = self.gauge.ceiling(&base).filter(|size| *size < ceiling.0)
                {
                    ceiling = (size, base.clone());
                }
                if let Some(evidence) = self.drive_from(&base)? {
                    return Ok(Some(evidence));
                }
            }
        }
        Ok((floor.0 > ceiling.0.max(LEAST)).then(|| {
            let (name, high, low) = (self.names(), self.instance(&floor.1), self.instance(&ceiling.1));
            let (least, most) = (libm::exp2(floor.0), libm::exp2(ceiling.0));
            format!("No one {name} serves two instances: it must exceed {least:.4} at {high}, and be below {most:.4} at {low}.")
        }))
    }

    /// An instance that agrees with `first` on the held variables.
    fn member(&mut self, first: &Assignment, member: u64) -> Assignment {
        let mut base = first.clone();
        if let Some(fresh) = self.shaper.complete(&serde_json::Value::Null, Style::Small).filter(|_| member > 0) {
            self.shaper.free.iter().for_each(|variable| base[*variable] = fresh[*variable].clone());
        }
        for _ in 0..member {
            base = self.shaper.bend(&base).unwrap_or(base);
        }
        self.shaper.mend(base)
    }

    fn impossible(&self, assignment: &Assignment) -> String {
        format!("No value of {} makes it hold at {}.", self.names(), self.instance(assignment))
    }

    fn drive_from(&mut self, base: &Assignment) -> Outcome<Option<String>> {
        for _ in 0..DRIVES {
            if let Some(drive) = self.drive(base)
                && let Some(evidence) = self.follow(base, &drive)?
            {
                return Ok(Some(evidence));
            }
        }
        Ok(None)
    }

    /// Up to three dials that multiply, each at its own pace.
    fn drive(&mut self, base: &Assignment) -> Option<Step> {
        let mut drive: Step = Vec::new();
        for _ in 0..*[1, 1, 2, 2, 3].choose(&mut self.shaper.rng)? {
            let mut dial = (0..8).find_map(|_| self.shaper.dial(base).filter(Dial::is_factor))?;
            if let (Motion::Spread(_, center), Value::Law(atoms)) = (&mut dial.motion, &base[dial.variable])
                && self.shaper.rng.random()
            {
                let atom = atoms.choose(&mut self.shaper.rng)?;
                *center = self.shaper.feature(base, &atom.point).unwrap_or_else(|| center.clone());
            }
            let paces: &[i64] =
                if drive.is_empty() { &[STRIDE] } else { &[STRIDE, STRIDE, STRIDE.isqrt(), STRIDE * STRIDE] };
            let pace = Ratio::from(*paces.choose(&mut self.shaper.rng)?);
            drive.push((dial, pace.pow(if self.shaper.rng.random_ratio(3, 5) { -1 } else { 1 })));
        }
        Some(drive)
    }

    /// Follows a drive while the size needed grows. Growth that never slows is evidence against the line.
    fn follow(&mut self, base: &Assignment, drive: &Step) -> Outcome<Option<String>> {
        const WARM_UP: usize = 3;
        let line = self.gauge.line;
        let mut stages: Vec<(f64, Assignment)> = Vec::new();
        for stage in 1..=STAGES {
            let driven = line.take(base, &repeated(drive.clone(), stage)).map(|driven| self.shaper.mend(driven));
            let Some(driven) = driven.filter(|driven| stages.last().is_none_or(|(_, last)| last != driven)) else {
                return Ok(None);
            };
            let last = stages.last().map_or(LEAST, |(size, _)| *size);
            let last_rise = stages.last_chunk().map_or(0.0, |[before, after]| after.0 - before.0);
            match self.need(&driven)? {
                Some(Need::Impossible) => return Ok(Some(self.impossible(&driven))),
                Some(Need::Size { fails, holds, .. }) if holds - fails < 0.02 => {
                    self.drives += usize::from(stage == 1);
                    if fails <= last + 0.002 && (stages.len() >= WARM_UP || stage > 1 && fails < last) {
                        return Ok(None);
                    }
                    stages.push((fails, driven));
                }
                Some(Need::Size { holds, .. }) if holds <= last + last_rise / 2.0 => return Ok(None),
                Some(_) => break,
                None => return Ok(None),
            }
        }
        if !is_steady(&stages.iter().map(|(size, _)| *size).collect_vec()) {
            return Ok(None);
        }
        let sizes = stages.iter().take(FEWEST_STAGES).map(|(size, _)| shown(*size)).join(", ");
        let sizes = if stages.len() > FEWEST_STAGES {
            format!("{sizes}, …, {}", shown(stages[stages.len() - 1].0))
        } else {
            sizes
        };
        let [first, second] = [0, 1].map(|stage| self.instance(&stages[stage].1));
        Ok(Some(format!(
            "The size needed of {} keeps growing: {sizes}, along a sequence that starts at {first}, and goes on to {second}.",
            self.names()
        )))
    }

    fn conclusion(&self, relations: &[Relation], lab: &Lab) -> Measurement {
        let line = self.gauge.line;
        let result = |support, summary: String| Measurement::new(support, Evidence::Numeric, self.tested, summary);
        match self.tested {
            0 if self.undefined == 0 => return result(Support::Empty, conflict(self.shaper.line, lab.rng(1))),
            0 => return result(Support::Unclear, "Some term was undefined on every instance.".to_owned()),
            _ => {}
        }
        let zero = if self.zero_helps {
            " A constant may be 0 here, which says little; to ask for a positive one, divide by a constant instead."
        } else {
            ""
        };
        let summary = format!(
            "{} met the hypotheses, and needed constants of up to {}. Along {} toward extremes, the size needed stayed bounded.{zero}",
            counted(self.tested, "instance"),
            shown(self.largest),
            counted(self.drives, "sequence"),
        );
        result(Support::For, summary)
            .provided(self.tested >= FEWEST_INSTANCES, "But that is too few to tell.")
            .provided(self.unresolved * 20 <= self.tested, &format!("But {} stayed unresolved.", self.unresolved))
            .provided(
                relations.len() == 1 || line.constants.len() == 1,
                "But an equality in several constants is beyond this test.",
            )
    }
}
