//! A rerun table as a page of text.

use itertools::Itertools;
use wasserproof::Effort;
use wasserproof::internal::counted;
use wasserproof::theorems::liu::experiments::{Average, Gain, Plan, Row, Summary, Table};

const WIDTH: usize = 116;

pub fn page(plan: &Plan, effort: Effort, summary: &Summary) -> String {
    let table = plan.table;
    let repetitions = counted(plan.repetitions, "repetition");
    let mut sections = vec![
        format!(
            "Table {} of Liu et al.: {}, over {repetitions} with seed {}\n\
             WDRO's gain is in {}, with its paired 95% interval.{}",
            table.number(),
            table.score(),
            plan.seed,
            table.gain_unit(),
            effort.pick("\nQuick effort trains less than the full protocol: take these figures as a sketch.", ""),
        ),
        main_table(table, &summary.rows),
        averages(summary),
        matched(summary),
    ];
    if let Some(first) = summary.sensitivity.first() {
        let heading =
            format!("Other fair choices, one at a time, on the same data ({}, shift {})", first.task, first.shift);
        sections.push(format!("{heading}\n{}", sensitivity(table, &summary.sensitivity)));
    }
    let setting = |(name, text): (&str, String)| {
        let (first, rest) = (format!("  {name:<11}"), " ".repeat(13));
        textwrap::fill(&text, textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&rest))
    };
    let settings = plan.protocol.describe(table).into_iter().map(setting).join("\n");
    sections.push(format!("Settings, most of which the paper does not state\n{settings}"));
    sections.join("\n\n") + "\n"
}

fn score(table: Table, score: f64) -> String {
    if table == Table::One { format!("{score:.3}") } else { format!("{score:.1}") }
}

fn gain(gain: &Gain) -> [String; 2] {
    let interval = gain.interval().map(|(low, high)| format!("[{low:.1}, {high:.1}]"));
    [format!("{:.1}", gain.mean), interval.unwrap_or_else(|| "-".into())]
}

/// The cells under the headings `ERM`, `WDRO`, `gain`, `interval` and `radius`.
fn ours(table: Table, row: &Row) -> Vec<String> {
    let [mean, interval] = gain(&row.gain);
    vec![score(table, row.erm), score(table, row.wdro), mean, interval, format!("{:.2}", row.radius)]
}

fn main_table(table: Table, rows: &[Row]) -> String {
    let line = |row: &Row| {
        let name = [row.task.into(), row.test_set.to_string(), format!("{:.2}", row.shift)];
        let published =
            [score(table, row.published_erm), score(table, row.published_wdro), format!("{:.1}", row.published_gain)];
        let references = [row.tuned.map_or("-".into(), |tuned| score(table, tuned)), score(table, row.bayes)];
        [&name[..], &published, &ours(table, row), &references].concat()
    };
    let task = if table == Table::Three { "corruption" } else { "loss" };
    let header = [
        task,
        "test set",
        "shift",
        "paper: ERM",
        "WDRO",
        "gain",
        "ours: ERM",
        "WDRO",
        "gain",
        "interval",
        "radius",
        "tuned",
        "Bayes",
    ];
    columns(&header, 2, rows.iter().map(line))
}

fn gains(averages: &[Average]) -> String {
    let line = |average: &Average| {
        let cells = [average.test_set.to_string(), average.cells.to_string(), format!("{:.1}", average.published_gain)];
        [&cells[..], &gain(&average.gain)].concat()
    };
    columns(&["test set", "cells", "paper", "ours", "interval"], 1, averages.iter().map(line))
}

fn matched(summary: &Summary) -> String {
    let rule = "within three of the paper's standard errors of its ERM";
    if summary.matched.is_empty() {
        return format!("In no cell is our ERM {rule}, so the gains are over different baselines.");
    }
    format!("The gain over the cells in which our ERM is {rule}\n{}", gains(&summary.matched))
}

fn averages(summary: &Summary) -> String {
    let averages = gains(&summary.averages);
    let intervals =
        summary.rows.iter().filter_map(|row| Some((row.gain.interval()?, row.published_gain))).collect_vec();
    if intervals.is_empty() {
        return format!("The gain over all cells\n{averages}");
    }
    let count = |test: fn(f64, f64, f64) -> bool| {
        intervals.iter().filter(|((low, high), paper)| test(*low, *high, *paper)).count()
    };
    format!(
        "The gain over all cells\n{averages}\n\
         Of our {} intervals, above 0: {}; below 0: {}; below the published gain: {}.",
        intervals.len(),
        count(|low, _, _| low > 0.0),
        count(|_, high, _| high < 0.0),
        count(|_, high, paper| high < paper),
    )
}

fn sensitivity(table: Table, rows: &[Row]) -> String {
    let line = |row: &Row| [vec![row.test_set.to_string(), row.choice.into()], ours(table, row)].concat();
    columns(&["test set", "choice", "ERM", "WDRO", "gain", "interval", "radius"], 2, rows.iter().map(line))
}

/// Aligns the first `labels` columns to the left, and the others to the right.
fn columns(header: &[&str], labels: usize, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows = [header.iter().map(|&heading| heading.into()).collect()].into_iter().chain(rows).collect_vec();
    let widths =
        (0..header.len()).map(|column| rows.iter().map(|row| row[column].len()).fold(0, usize::max)).collect_vec();
    let cell = |(column, text): (usize, &String)| match widths[column] {
        width if column < labels => format!("  {text:<width$}"),
        width => format!("  {text:>width$}"),
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).join("")).join("\n")
}
