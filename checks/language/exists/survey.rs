//! The test of a line with unnamed constants, over many instances and the sequences that start from them.

use std::collections::HashMap;

use itertools::Itertools;
use rand::RngExt;
use serde_json::Value;

use super::follow::{Fate, Follower, exact_values, on_instance};
use super::growth::{STAGES, Scales, exponent_names};
use super::sequence::Sequence;
use super::values::{Finding, LEAST, Limit, MOST, Size, power_of_two};
use crate::checks::case::draw::Style;
use crate::checks::language::assignment::NORM;
use crate::checks::language::heights::written_height;
use crate::checks::language::hypotheses::never_met;
use crate::checks::language::line::Line;
use crate::checks::search::draft::Draft;
use crate::checks::search::proposer::Proposer;
use crate::checks::search::tally::Record;
use crate::checks::search::undecided::{diagnosis, obstacle};
use crate::checks::stream::Streams;
use crate::checks::{Evidence, ForAll, Inline, Lab, Measurement, Outcome, Stop, Support, Verdict, counted};
use crate::expr::syntax::{Sign, Syntax};

/// The sequences that are drawn from one instance.
const SEQUENCES: usize = 4;
/// The most instances at quick effort.
const INSTANCES: usize = 1500;
/// If the work runs out before this many, finding no growth says nothing.
const FEWEST_INSTANCES: usize = 10;
/// How many times its budget a line may spend to reach them.
const OVERTIME: u64 = 4;
/// After this many repeats in a row, the instances are taken to be exhausted.
const MAX_REPEATS: usize = 100;
/// The most constants for which every combination of limits is tried.
const MOST_COMBINED: usize = 3;

const CLASS_SIZE: &str = "But whether the constants stay bounded shows only on larger classes than are searched. \
                          Try a value for each constant.";

/// What stays fixed while some of the constants are measured.
#[derive(Clone, PartialEq)]
struct Holding<'a> {
    variables: Vec<usize>,
    /// Definitions that keep their values, while the variables in them change.
    kept: Vec<&'a Syntax>,
    /// The constants that depend on nothing else.
    measured: Vec<usize>,
}

/// The largest size that a constant was seen to need, and the instance that needs it.
type Extreme = (f64, Draft);

struct Survey<'a> {
    line: &'a Line,
    /// The line's hypotheses that hold no constant.
    premises: &'a ForAll,
    proposer: Proposer<'a>,
    record: Record,
    repeats: usize,
    /// The height of the file's numbers, and the variables that occur in exponents.
    written: f64,
    in_exponents: Vec<String>,
    /// For a single constant and each value of what is held: the largest size under each limit, with its instance.
    extremes: HashMap<(usize, String), [Option<Extreme>; 2]>,
    /// The sequences that were bounded, inconclusive and unresolved, with an instance of the last kind.
    bounded: usize,
    inconclusive: usize,
    unresolved: (usize, Option<Draft>),
    /// A growth that only the file's own numbers keep from being evidence.
    doubt: Option<String>,
    /// Whether some instance was served by a constant of zero alone.
    has_needed_zero: bool,
    /// The largest size that a first instance needed.
    largest: f64,
}

/// A size, from its binary logarithm.
fn shown(size: f64, digits: usize) -> String {
    if size <= LEAST { "0".to_owned() } else { power_of_two(size).to_decimal(digits) }
}

fn place(draft: &Draft) -> String {
    if draft.0.is_empty() {
        "the only instance".to_owned()
    } else {
        Inline(&draft.clone().normalized().tree()).to_string()
    }
}

/// Each constant's own dependencies, and all of them together.
fn holdings(line: &Line) -> Vec<Holding<'_>> {
    let assertion = &*line.assertion;
    let named = |constant: &usize| assertion.constants[*constant].depends_on.iter().collect_vec();
    let all = line.constants.iter().flat_map(named).collect_vec();
    let mut holdings = Vec::new();
    for names in [all].into_iter().chain(line.constants.iter().map(named)) {
        let (kept, others): (Vec<_>, Vec<_>) = names.iter().partition(|name| assertion.is_defined_number(name));
        for (held, kept) in [(names, Vec::new()), (others, kept)] {
            let variables = assertion.inputs(held).0;
            let is_fixed = |name: &&Syntax| {
                kept.iter().any(|kept: &&Syntax| kept.form == name.form)
                    || assertion.inputs([*name]).0.iter().all(|variable| variables.contains(variable))
            };
            let measured =
                line.constants.iter().copied().filter(|constant| named(constant).iter().all(is_fixed)).collect();
            let holding = Holding { variables, kept, measured };
            if !holdings.contains(&holding) {
                holdings.push(holding);
            }
        }
    }
    holdings
}

/// Tests a line that has unnamed constants.
pub fn measure(line: &Line, lab: &Lab) -> Outcome<Measurement> {
    let (seed, premises, holdings) = (lab.rng(0).random(), line.premises().search(), holdings(line));
    let mut survey = Survey {
        line,
        premises: &premises,
        proposer: Proposer::new(&premises, Streams::new(seed, ""), usize::MAX),
        record: Record::default(),
        repeats: 0,
        written: line.subterms().into_iter().map(written_height).fold(0.0, f64::max),
        in_exponents: exponent_names(line),
        extremes: HashMap::new(),
        bounded: 0,
        inconclusive: 0,
        unresolved: (0, None),
        doubt: None,
        has_needed_zero: false,
        largest: LEAST,
    };
    let scale = lab.effort().pick(1, 10);
    let has_enough = |survey: &Survey| survey.record.tally.tested.max(survey.repeats) >= FEWEST_INSTANCES;
    let is_spent = |survey: &Survey| {
        survey.proposer.tester.work > line.work * scale as u64 * if has_enough(survey) { 1 } else { OVERTIME }
    };
    for (round, (index, holding)) in holdings.iter().enumerate().cycle().take(INSTANCES * scale).enumerate() {
        if is_spent(&survey) || survey.repeats > MAX_REPEATS {
            break;
        }
        if let Some(evidence) = survey.round(index, holding, (round / holdings.len()) as u64)? {
            return Ok(Measurement::new(Support::Against, Evidence::Numeric, survey.record.tally.tested, evidence));
        }
    }
    let is_joint_equality = line.relation().sign == Sign::Equal
        && holdings
            .iter()
            .any(|held| held.measured.len() > 1 && line.variables.iter().any(|v| !held.variables.contains(v)));
    let is_enough = !is_spent(&survey) || has_enough(&survey);
    Ok(survey
        .conclusion(seed)
        .provided(is_enough, "The work ran out too soon to tell. Try --effort full.")
        .provided(!line.counts_members(), CLASS_SIZE)
        .provided(!is_joint_equality, "An equality in several constants is beyond this test. Try one constant a line."))
}

impl Survey<'_> {
    fn names(&self, constants: &[usize]) -> String {
        constants.iter().map(|index| &self.line.assertion.constants[*index].name).join(" and ")
    }

    /// Tries two instances that agree on what is held, and gives any evidence against the line.
    fn round(&mut self, index: usize, holding: &Holding, round: u64) -> Outcome<Option<String>> {
        let variables = holding.variables.iter().map(|index| &self.line.assertion.variables[*index]);
        let held = variables.flat_map(|variable| [variable.name.clone(), variable.finiteness()]);
        let held = held.chain((self.line.assertion.norms.len() > 1).then(|| NORM.to_owned())).collect_vec();
        self.proposer.held.clear();
        let style = [Style::Numbered(round / 6), Style::Small, Style::Small, Style::Hard, Style::Small, Style::Small];
        let drawer = self.proposer.drawer(style[round as usize % style.len()]);
        let mut draft = self.proposer.test_satisfied(&Value::Null, drawer.clone()).draft;
        // A constant that serves every ordinary value of what it depends on may still fail an extreme one.
        for name in held.iter().filter(|_| !round.is_multiple_of(3) || round % 12 == 6) {
            let is_plain =
                draft.0.iter().any(|slot| slot.path.top() == name && slot.path.0.len() == 1 && slot.number().is_some());
            if self.proposer.rng.random_ratio(if is_plain { 6 } else { 1 }, 8) {
                let bits = f64::from(self.proposer.rng.random_range(8..=18));
                draft =
                    Sequence::of(&mut self.proposer, &draft, name).and_then(|to| to.at(&draft, bits)).unwrap_or(draft);
            }
        }
        for member in 0..2 {
            let attempt = self.proposer.test_satisfied(&draft.tree_moving(|_| member == 0), drawer.clone());
            self.proposer.held.clone_from(&held);
            draft = attempt.draft;
            let any =
                |survey: &mut Self| on_instance(survey.line, &mut survey.proposer, &draft, |constants| constants.any());
            let found = attempt.outcome.and_then(|trial| Ok((trial, any(self).unwrap_or(Ok(Finding::Unresolved))?)));
            let is_new = match found {
                Err(broken @ Stop::Broken(_)) => return Err(broken),
                // A change that took another variable out of its range gives no instance at all.
                Err(Stop::Malformed(_)) => false,
                Err(stop) => self.record.skip(stop, draft.tree()),
                Ok((trial, finding)) => {
                    let is_new = self.record.add(&trial);
                    match finding {
                        Finding::Fails => return Ok(Some(self.unserved(&draft))),
                        Finding::Serves | Finding::Ties => {
                            if let Some(evidence) = self.explore(index, holding, &draft)? {
                                return Ok(Some(evidence));
                            }
                        }
                        _ if is_new => self.record.note_unresolved(&trial.instance.tree),
                        _ => {}
                    }
                    is_new
                }
            };
            self.repeats = if is_new { 0 } else { self.repeats + 1 };
            match self.proposer.reshaped(&draft).filter(|_| member == 0).and_then(|other| other.tidied(false)) {
                Some(other) => draft = other,
                None => break,
            }
        }
        Ok(None)
    }

    fn unserved(&self, draft: &Draft) -> String {
        format!(
            "At {} it fails for every value of {} from {} up, by interval arithmetic.",
            place(draft),
            self.names(&self.line.constants),
            power_of_two(-2.0 * MOST).to_decimal(1),
        )
    }

    /// The ways to limit the measured constants: each may need to be large, or to be small.
    fn limits(&self, holding: &Holding) -> Vec<Vec<Limit>> {
        let choices = |constant: &usize| match holding.measured.iter().position(|measured| measured == constant) {
            None => vec![Limit::None],
            Some(place) if place < MOST_COMBINED => vec![Limit::Above, Limit::Below],
            Some(_) if self.line.is_assumed(*constant) => vec![Limit::Below],
            Some(_) => vec![Limit::Above],
        };
        self.line.constants.iter().map(choices).multi_cartesian_product().collect()
    }

    /// Measures the constants at an instance, and along some sequences from it.
    fn explore(&mut self, index: usize, holding: &Holding, start: &Draft) -> Outcome<Option<String>> {
        let (line, limits) = (self.line, self.limits(holding));
        let kept = exact_values(line, &mut self.proposer, start, &holding.kept);
        let Some(kept) = kept.filter(|_| !self.proposer.free(start).is_empty()) else { return Ok(None) };
        let measured = on_instance(line, &mut self.proposer, start, |constants| {
            let sizes = limits.into_iter().map(|limits| (constants.size(&limits), limits));
            let sizes = sizes.map(|(size, limits)| (limits, size)).collect_vec();
            (sizes, constants.is_served_by_zero(), constants.has_used_solver())
        });
        let measured = measured.filter(|(sizes, ..)| sizes.iter().all(|(_, size)| size.fails < MOST));
        let Some((sizes, by_zero, is_costly)) = measured else { return Ok(None) };
        self.has_needed_zero |= by_zero;
        self.largest = sizes.iter().map(|(_, size)| size.fails).fold(self.largest, f64::max);
        let scales = Scales::of(start, self.written, &self.in_exponents);
        // A solver's enclosures end at about 32 bits, while a formula can be followed past every number in it.
        let beyond = if is_costly { scales.written + 16.0 } else { 4.0 * (scales.written + scales.total) + 128.0 };
        let bits = f64::from((beyond.clamp(32.0, MOST) as u32).next_power_of_two());
        let mut measured = sizes.iter().map(|(limits, size)| (limits.clone(), *size, start.clone())).collect_vec();
        let sequences = (0..SEQUENCES).filter_map(|_| Sequence::random(&mut self.proposer, start)).collect_vec();
        for (number, sequence) in sequences.iter().enumerate() {
            if sequences[..number].contains(sequence) {
                continue;
            }
            let (seed, kept) = (self.proposer.rng.random(), (&holding.kept[..], &kept[..]));
            let mut follower = Follower { line, proposer: &mut self.proposer, start, sequence, kept, seed, measured };
            let fate = follower.follow(bits, &sizes, scales);
            let shown: &[f64] = if matches!(fate, Fate::Growing { .. }) { &[4.0, 8.0] } else { &[] };
            let later = shown.iter().filter_map(|bits| follower.instance(*bits)).collect_vec();
            measured = follower.measured;
            match fate {
                Fate::Bounded => self.bounded += 1,
                Fate::Abandoned => {}
                Fate::Inconclusive => self.inconclusive += 1,
                Fate::Unresolved(draft) => {
                    self.unresolved = (self.unresolved.0 + 1, self.unresolved.1.take().or(Some(draft)))
                }
                Fate::Growing { trend, limits, sizes, bits } => {
                    let growth = self.growth(&limits, &sizes, bits, start, &later);
                    let is_trusted = |scales| bits * sequence.slowest() >= trend.trusted_from(scales);
                    if is_trusted(scales) {
                        return Ok(Some(format!("{growth} That is evidence, and no proof.")));
                    } else if is_trusted(Scales { written: 0.0, ..scales }) && scales.largest <= 2.0 {
                        self.doubt.get_or_insert(growth);
                    }
                    self.inconclusive += 1;
                }
            }
        }
        let held = start.only(|name| self.proposer.held.iter().any(|held| held == name));
        Ok(self.disagreement((index, format!("{} {kept:?}", held.tree())), holding, measured))
    }

    /// The sizes along a sequence, in words. Of the `later` instances it gives only the variables that change.
    fn growth(&self, limits: &[Limit], sizes: &[Size; 8], bits: f64, start: &Draft, later: &[Draft]) -> String {
        let mut limited = self.line.constants.iter().zip(limits).filter_map(|(constant, limit)| match limit {
            Limit::Above => Some(self.names(&[*constant])),
            Limit::Below => Some(format!("1/{}", self.names(&[*constant]))),
            Limit::None => None,
        });
        let changed = |draft: &Draft| {
            let (before, after) = (start.tree(), draft.tree());
            format!(", then {}", place(&draft.only(|name| before[name] != after[name])))
        };
        let stages = [2, 3, 4, 7];
        format!(
            "The size needed of {} keeps growing along a sequence that starts at {}{}, and so on. After factors of {} it is \
             at least {}.",
            limited.join(" or "),
            place(start),
            later.iter().map(changed).format(""),
            stages.map(|stage| shown(STAGES[stage] * bits, 2)).join(", "),
            stages.map(|stage| shown(sizes[stage].fails, 2)).join(", "),
        )
    }

    /// Whether one instance needs a single constant to be larger than another allows it to be.
    fn disagreement(
        &mut self,
        key: (usize, String),
        holding: &Holding,
        measured: Vec<(Vec<Limit>, Size, Draft)>,
    ) -> Option<String> {
        let name = (holding.measured.len() == 1).then(|| self.names(&holding.measured))?;
        let extremes = self.extremes.entry(key).or_default();
        for (limits, size, draft) in measured.into_iter().filter(|(_, size, _)| size.fails > LEAST) {
            let extreme = &mut extremes[usize::from(limits.contains(&Limit::Below))];
            if extreme.as_ref().is_none_or(|(known, _)| size.fails > *known) {
                *extreme = Some((size.fails, draft));
            }
            if let [Some((least, high)), Some((most, low))] = &*extremes
                && least + most > 0.0
            {
                let digits = (3..12).find(|digits| shown(*least, *digits) != shown(-most, *digits)).unwrap_or(3);
                let [least, most] = [*least, -most].map(|size| power_of_two(size).to_decimal(digits));
                return Some(format!(
                    "Two instances ask too much of {name}: by interval arithmetic, it must be above about {least} at {}, \
                     and below about {most} at {}.",
                    place(high),
                    place(low)
                ));
            }
        }
        None
    }

    fn conclusion(&self, seed: u64) -> Measurement {
        let tally = &self.record.tally;
        let result = |support, summary: String| Measurement::new(support, Evidence::Numeric, tally.tested, summary);
        let met = format!("{} met the hypotheses", counted(tally.tested, "instance"));
        match (tally.verdict(), &self.unresolved, &self.doubt) {
            (Verdict::Vacuous, ..) => return result(Support::Empty, never_met(&self.line.premises(), seed)),
            (Verdict::Undecided, ..) => {
                let (unresolved, cause) = (tally.unresolved, obstacle(self.premises, &self.record));
                return result(Support::Unclear, format!("{met}, and {unresolved} of them stayed unresolved. {cause}"));
            }
            (_, (count, Some(draft)), _) if *count > 3 * self.bounded => {
                let cause = diagnosis(self.premises, &draft.tree());
                return result(
                    Support::Unclear,
                    format!("{met}, but few could be followed toward an extreme. {cause}"),
                );
            }
            (.., Some(growth)) => {
                let cause = "The file's own numbers could make it level off farther out. Try more moderate ones.";
                return result(Support::Unclear, format!("{met}. {growth} {cause}"));
            }
            _ => {}
        }
        let mut sentences = vec![format!(
            "{met}, and constants were found for {}.",
            match tally.unresolved {
                0 => "each".to_owned(),
                count => format!("all but {count}"),
            }
        )];
        if self.bounded > 0 {
            sentences.push(format!(
                "Those at the start of a sequence needed a size of up to {}. Along {} toward extremes, the size needed stopped growing.",
                shown(self.largest, 2),
                counted(self.bounded, "sequence"),
            ));
        }
        let open = self.inconclusive + self.unresolved.0;
        sentences.extend(
            (open > 0).then(|| format!("{} could not be followed far enough to tell.", counted(open, "sequence"))),
        );
        sentences.extend(self.has_needed_zero.then(|| {
            "A constant may be 0 here, which says little; to ask for a positive one, divide by a constant instead."
                .to_owned()
        }));
        result(Support::For, sentences.join(" "))
    }
}
