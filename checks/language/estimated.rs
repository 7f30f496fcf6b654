//! The test of a line that holds a limit or an exponent. It is searched like any other, but is at most suspect.

use rand::RngExt;
use serde_json::Value;

use super::evaluate::Evaluator;
use super::line::Line;
use super::value::Fit;
use crate::checks::case::oracle::FINE;
use crate::checks::experiment::plot::{Axis, Mark, Panel, Plot};
use crate::checks::search::course::{Searched, search};
use crate::checks::search::draft::Draft;
use crate::checks::search::tester::Tester;
use crate::checks::search::undecided::obstacle;
use crate::checks::stream::Streams;
use crate::checks::{Evidence, ForAll, Inline, Lab, Measurement, Outcome, Settings, Support, Verdict, counted};

/// Searches a line, and plots its exponents on the instance that came nearest to failing.
pub fn measure(line: &Line, for_all: &ForAll, lab: &Lab) -> Outcome<Measurement> {
    let settings = Settings { seed: lab.rng(0).random(), effort: lab.effort() };
    let Searched { record, violation } = search(for_all, &line.assertion.id, &settings)?;
    let (tally, mut tester) = (&record.tally, Tester::new(line, Streams::new(0, "")).without_cross_checks());
    let skipped = tally.undefined + tally.unmet.values().sum::<usize>();
    let met = format!("{} met the hypotheses, and {skipped} were skipped.", counted(tally.tested, "instance"));
    let (support, summary) = match (&violation, tally.verdict()) {
        (Some(instance), _) => {
            let (trial, relation) = (tester.given(instance)?, line.relation());
            let [left, right] = tester.with_case(instance, FINE, |case| {
                let assignment = line.read(case)?;
                let sides = Evaluator::new(&line.assertion, &assignment, Some(&mut case.oracle)).compare(relation)?;
                Outcome::Ok([sides.left, sides.right].map(|side| side.to_f64()))
            })?;
            let summary = format!(
                "{}`{}` is about {left:.6} and `{}` is about {right:.6}, which misses the relation by more than the \
                 estimated error. That is evidence, and no proof.",
                place(&Draft(trial.instance.slots).normalized().tree()),
                relation.left,
                relation.right
            );
            (Support::Against, summary)
        }
        (None, Verdict::Supported) => (Support::For, format!("{met} On each the estimates agree with the relation.")),
        (None, _) => (Support::Unclear, format!("{met} {}", obstacle(for_all, &record))),
    };
    let shown = violation.or(record.tightest.map(|(_, instance)| instance)).unwrap_or_default();
    let plots = tester.with_case(&shown, FINE, |case| {
        let assignment = line.read(case).ok()?;
        let instance = place(&Draft(case.instance.slots.clone()).normalized().tree());
        let mut evaluator = Evaluator::new(&line.assertion, &assignment, Some(&mut case.oracle));
        evaluator.compare(line.relation()).ok()?;
        Some(evaluator.fits.iter().map(|fit| plot(line, fit, &instance)).collect::<Vec<_>>())
    });
    Ok(Measurement {
        plots: plots.unwrap_or_default(),
        ..Measurement::new(support, Evidence::Numeric, tally.tested, summary)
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
