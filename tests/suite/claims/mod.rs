//! Each claim is one test: its expected verdict, its faults, its replays and its snapshot.

use std::sync::LazyLock;

use wasserproof::checks::{Audit, Claim, ClaimReport, Counterexample, Kind, Settings, Verdict};
use wasserproof::theorems;

use crate::program::repository;

/// Makes a test of each line, `name: "id" => Verdict`, or `=> Verdict with gaps`.
macro_rules! expect {
    ($($name:ident: $id:literal => $verdict:ident $(with $gaps:ident)?,)*) => {
        pub const IDS: &[&str] = &[$($id),*];
        $(
            #[test]
            fn $name() {
                let gaps = stringify!($($gaps)?) == "gaps";
                super::verify($id, wasserproof::checks::Verdict::$verdict, gaps);
            }
        )*
    };
}

mod gao_concentration;
mod gao_examples;
mod gao_formulas;
mod gao_localization;
mod gao_regularization;
mod gao_reports;
mod liu_appendix;
mod liu_applications;
mod liu_convergence;
mod liu_experiments;
mod liu_formulas;
mod liu_networks;
mod liu_regularization;
mod registry;

const EXPECTED: &[&[&str]] = &[
    gao_concentration::IDS,
    gao_examples::IDS,
    gao_localization::IDS,
    gao_regularization::IDS,
    liu_appendix::IDS,
    liu_applications::IDS,
    liu_convergence::IDS,
    liu_experiments::IDS,
    liu_networks::IDS,
    liu_regularization::IDS,
];

pub static CLAIMS: LazyLock<Vec<Claim>> = LazyLock::new(theorems::claims);
/// One audit for all the tests, so that a claim that many use is computed once.
pub static AUDIT: LazyLock<Audit> = LazyLock::new(|| Audit::new(Settings::default()));

pub fn claim(id: &str) -> &'static Claim {
    CLAIMS.iter().find(|claim| claim.id == id).unwrap_or_else(|| panic!("no claim is called {id}"))
}

pub fn report(id: &str) -> ClaimReport {
    AUDIT.run(&[claim(id)], &CLAIMS, &|_| ()).remove(0)
}

fn verify(id: &str, verdict: Verdict, gaps: bool) {
    let report = report(id);
    let text = report.explain();
    assert_eq!(report.faults(), [""; 0], "{text}");
    assert_eq!((report.verdict, !report.proof_gaps.is_empty()), (verdict, gaps), "verdict and gaps of\n{text}");
    for part in &report.parts {
        let (name, kind) = (&part.heading.name, part.heading.kind);
        let needs_mutant = part.verdict == Verdict::Supported && matches!(kind, Kind::Statement | Kind::Repair);
        assert!(!needs_mutant || report.children(name, Kind::Mutant).count() > 0, "\"{name}\" has no mutant");
        assert!(kind != Kind::Repair || part.verdict == Verdict::Supported, "the repair \"{name}\" fails:\n{text}");
        assert!(
            kind == Kind::Mutant || !part.verdict.is_adverse() || part.finding.is_some(),
            "\"{name}\" has no finding"
        );
        if let Some(refutation) = &part.refutation {
            refutation.counterexample.explanation.iter().for_each(|line| registry::assert_parses(id, line));
            let file = serde_json::to_string(&refutation.counterexample).unwrap();
            claim(id).replay(serde_json::from_str::<Counterexample>(&file).unwrap()).unwrap();
        }
    }
    insta::with_settings!({
        snapshot_path => repository("snapshots"),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, { insta::assert_snapshot!(id.replace('/', "-"), text) });
}
