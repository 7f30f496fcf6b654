//! The test of a line that holds an estimate. It is searched like any other, but is at most suspect.

use rand::RngExt;
use serde_json::Value;

use super::asymptotics::SETTLES;
use super::evaluate::Evaluator;
use super::line::Line;
use super::monte_carlo::DRAWS_DECIDE;
use super::terms::Binder;
use super::value::Fit;
use crate::checks::case::oracle::FINE;
use crate::checks::experiment::plot::{Axis, Mark, Panel, Plot};
use crate::checks::search::course::{Searched, search};
use crate::checks::search::draft::Draft;
use crate::checks::search::tester::Tester;
use crate::checks::search::undecided::obstacle;
use crate::checks::stream::Streams;
use crate::checks::{Evidence, ForAll, Inline, Lab, Measurement, Outcome, Settings, Support, Verdict, counted};
use crate::number::Real;

/// Searches a line, and plots its exponents on the instance that came nearest to failing.
pub fn measure(line: &Line, for_all: &ForAll, lab: &Lab) -> Outcome<Measurement> {
    let settings = Settings { seed: lab.rng(0).random(), effort: lab.effort() };
    let Searched { record, violation } = search(for_all, &line.assertion.id, &settings)?;
    let (tally, relation) = (&record.tally, line.relation());
    let nearest = violation.clone().or(record.tightest.clone().map(|(_, instance)| instance)).unwrap_or_default();
    let is_shown =
        violation.is_some() || line.subterms().iter().any(|term| line.assertion.binder(term) == Some(Binder::Exponent));
    let (account, plots) = is_shown.then(|| shown(line, &nearest)).flatten().unwrap_or_default();
    let skipped = tally.undefined + tally.unmet.values().sum::<usize>();
    let met = format!("{} met the hypotheses, and {skipped} were skipped.", counted(tally.tested, "instance"));
    let commonest = tally.unmet.iter().max_by_key(|(_, count)| **count).filter(|(_, count)| **count > tally.tested);
    let (support, summary) = match (&violation, tally.verdict(), commonest.map(|(cause, _)| cause.as_str())) {
        (Some(_), ..) => (
            Support::Against,
            format!(
                "{account} That misses `{relation}` by more than the estimated error, which is evidence and no proof."
            ),
        ),
        (_, Verdict::Supported, _) => {
            let ties = match tally.ties {
                0 => String::new(),
                count => format!(" On {count} the sides agree to within {:.1e} of their size.", tally.tie_width),
            };
            (Support::For, format!("{met} No estimate speaks against the relation.{ties} {account}"))
        }
        (.., Some(SETTLES)) => (
            Support::Unclear,
            format!(
                "{met} The limit did not settle, as one does not that converges like a logarithm. Try a bound in its place."
            ),
        ),
        (.., Some(DRAWS_DECIDE)) => (
            Support::Unclear,
            format!(
                "{met} The random draws were too few to decide it. Try smaller samples, or a claim with more slack."
            ),
        ),
        _ => (Support::Unclear, format!("{met} {}", obstacle(for_all, &record))),
    };
    let evidence = if line.assertion.samples() == 0 { Evidence::Numeric } else { Evidence::Statistical };
    Ok(Measurement { plots, ..Measurement::new(support, evidence, tally.tested, summary.trim()) })
}

/// The two sides on an instance in a sentence, and the plot of each exponent.
fn shown(line: &Line, instance: &Value) -> Option<(String, Vec<Plot>)> {
    Tester::new(line, Streams::new(0, "")).with_case(instance, FINE, |case| {
        let (assignment, relation) = (line.read(case).ok()?, line.relation());
        let place = place(&Draft(case.instance.slots.clone()).normalized().tree());
        let mut evaluator = Evaluator::new(&line.assertion, &assignment, Some(&mut case.oracle));
        let sides = evaluator.compare(relation).ok()?;
        let [left, right] = [sides.left, sides.right].map(|side| match side.lower() == side.upper() {
            true => format!("{side:.6}"),
            false => {
                let [lower, upper] = [side.lower(), side.upper()].map(|end| format!("{:.6}", Real::from(end.clone())));
                if lower == upper { format!("about {lower}") } else { format!("between {lower} and {upper}") }
            }
        });
        let plots = evaluator.fits.iter().map(|fit| plot(line, fit, &place)).collect();
        Some((format!("{place}the left side is {left}, and the right side is {right}."), plots))
    })
}

/// The start of a sentence about an instance.
fn place(instance: &Value) -> String {
    match Inline(instance).to_string() {
        values if values.is_empty() => "Here ".to_owned(),
        values => format!("At {values}, "),
    }
}

fn plot(line: &Line, fit: &Fit, instance: &str) -> Plot {
    let [name, term] = &fit.axes;
    let panel = Panel::new("", Axis::log(name), Axis::log(term))
        .with(Mark::Measured, "computed", fit.points.iter().copied())
        .with_slope(&format!("slope {:.3}", fit.slope), fit.slope);
    let caption = format!("{instance}the least-squares slope on logarithmic axes is {:.4}.", fit.slope);
    Plot::new(
        &format!("exponent-{}-{}", line.relation().left.span.start, fit.place),
        &format!("The exponent in {name}"),
        &caption,
        [panel],
    )
}
