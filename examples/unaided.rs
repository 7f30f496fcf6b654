//! Counts the audit's refutations that the search finds with their starting instances removed.
//!
//! Run it as `cargo run --release --example unaided -- [quick|full] [SEED]`.

use std::error::Error;

use wasserproof::checks::{Audit, Check, Claim, Effort, Kind, Settings, Verdict};
use wasserproof::theorems;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let effort = if arguments.next().as_deref() == Some("full") { Effort::Full } else { Effort::Quick };
    let seed = arguments.next().map_or(Ok(0), |seed| seed.parse())?;
    let (mut found, mut missed, mut families) = (0, 0, 0);
    for claim in theorems::claims() {
        for part in claim.parts.iter().filter(|part| part.heading.kind != Kind::Mutant) {
            let Check::Search(for_all) = &part.check else { continue };
            let is_refuted = |check: Check, settings| {
                let alone = Claim::new(&claim.id, "").statement(&part.heading.name, "", check);
                Audit::new(settings).test(&alone).verdict == Verdict::Refuted
            };
            // Every refuted part carries its finding, so the others need no run.
            if part.finding.is_none() || !is_refuted(for_all.clone().into(), Settings::default()) {
                continue;
            }
            if !for_all.draws_instances() {
                families += 1;
            } else if is_refuted(for_all.clone().unaided().into(), Settings { seed, effort }) {
                found += 1;
            } else {
                missed += 1;
                println!("missed: {} \"{}\"", claim.id, part.heading.name);
            }
        }
    }
    println!("{found} of {} found unaided; {families} more are derived families, which have no search", found + missed);
    Ok(())
}
