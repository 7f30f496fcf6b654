//! A paper as a folder of claim files: sections, `uses`, proof gaps, findings, and `new`.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};
use wasserproof::checks::claim_file::ClaimFile;
use wasserproof::checks::{Audit, ClaimReport, Kind, Settings, Verdict};

use crate::program::Folder;

const DESCRIPTION: (&str, &str) = ("paper.toml", "title = 'On <i>squares</i>'\nmain = ['theorem']");
const TRUE: &str = "claim = 'a <= 2'\nforall = { a = '{0, 1, 2}' }\n";
const FALSE: &str = "claim = 'a <= 1'\nforall = { a = '{0, 1, 2}' }\n";

fn tested(text: &str) -> ClaimReport {
    Audit::new(Settings::default()).test(&ClaimFile::parse("claim", text).unwrap().claim_within(30_000))
}

fn outline(report: &ClaimReport) -> Vec<String> {
    let line = |part: &wasserproof::checks::PartReport| {
        let of = part.heading.of.iter().chain(&part.heading.serves).map(|of| format!(" of {of}")).join("");
        format!("{} {}{of}: {}", part.heading.kind, part.heading.name, part.verdict)
    };
    report.parts.iter().map(line).collect()
}

#[test]
fn sections_inherit_and_change_the_claim() {
    let report = tested(
        "claim = 'square <= a'\nassume = ['a >= 0']\nforall = { a = '{-1, 0, 1/2, 1, 2}' }\nlet = { square = 'a^2' }
        [[step]]\nname = 'display'\nclaim = ['square >= 0', 'square <= 2 * a']
        [[remark]]\nclaim = 'square < 0'
        [[repair]]\nname = 'small'\nassume = ['a <= 1']
        [[repair]]\nname = 'halved'\nlet = { square = 'a^2 / b' }\nforall = { b = '{2, 3}' }
        [[mutant]]\nof = 'small'\ndrop = ['a>=0']",
    );
    let expected = [
        "statement claim: refuted",
        "repair small of claim: supported",
        "mutant mutant 1 of small: refuted",
        "repair halved of claim: supported",
        "step display, line 1: supported",
        "step display, line 2: supported",
        "remark remark 1: refuted",
    ];
    assert_eq!(outline(&report), expected);
    assert_eq!(report.parts[2].heading.statement, "square <= a; if a <= 1; without a >= 0");
    assert_eq!(report.parts[2].refutation.as_ref().unwrap().counterexample.instance, json!({ "a": "-1" }));
}

#[test]
fn only_statements_and_escaped_mutants_change_the_verdict() {
    let with = |section: &str| tested(&format!("{TRUE}{section}"));
    let (remark, step) = (with("[[remark]]\nclaim = 'a < 0'"), with("[[step]]\nclaim = 'a < 0'"));
    assert_eq!((remark.verdict, remark.proof_gaps.len()), (Verdict::Supported, 0));
    assert_eq!((step.verdict, step.proof_gaps.len()), (Verdict::Supported, 1));
    assert_eq!(with("[[statement]]\nclaim = 'a < 0'").verdict, Verdict::Refuted);
    assert_eq!(with("[[mutant]]\nclaim = 'a <= 3'").verdict, Verdict::Undecided);
}

#[test]
fn readings_that_differ_are_ambiguous() {
    let verdict = |second: &str| {
        tested(&format!("{FALSE}[[reading]]\ntext = 'any a'\n[[reading]]\ntext = 'other'\n{second}")).verdict
    };
    assert_eq!(verdict("assume = ['a < 2']"), Verdict::Ambiguous);
    assert_eq!(verdict("assume = ['a > 0']"), Verdict::Refuted);
}

#[test]
fn a_starting_instance_is_computed_not_believed() {
    let with = |start: &str| {
        tested(&format!("claim = 'abs(a^3 - 1.881365963625) > 0'\nforall = {{ a = '[0, 2]' }}\nstart = {start}"))
    };
    let hit = with("[{ a = 1 }, { a = 1.2345 }]");
    assert_eq!(hit.parts[0].refutation.as_ref().unwrap().counterexample.instance, json!({ "a": "2469/2000" }));
    assert!(
        with("{ a = 1 }").parts[0].refutation.iter().all(|found| found.counterexample.instance != json!({ "a": "1" }))
    );
}

#[test]
fn a_faulty_section_is_named() {
    let faults = [
        ("[[step]]\nname = 's'", "has no `claim`"),
        ("[[repair]]\nof = 'clam'", "did you mean `claim`?"),
        ("[[repair]]\nclaim = '0 <= a <= 3'", "one relation"),
        ("[[statement]]\nclaim = 'a > 0'\n[[repair]]\nname = 'r'", "add `of`"),
        ("[[mutant]]\ndrop = ['a > 0']", "not a hypothesis"),
        ("[[remark]]\nname = 'claim'", "two parts are called"),
        ("[[remark]]\nforall = { b = '[0, 1]' }", "`b` is unused"),
        ("[[remark]]\nasume = []", "did you mean `assume`?"),
        ("start = { a = 7 }", "`a` must be one of 0, 1, 2"),
        ("start = { b = 1 }", "`b` is not one of a"),
        ("finding = { weight = 'slipp' }", "did you mean `slip`?"),
    ];
    for (section, cause) in faults {
        let error = ClaimFile::parse("claim", &format!("{TRUE}{section}")).err().expect(section).to_string();
        assert!(error.contains(cause) && error.starts_with("line "), "{section}: {error}");
    }
}

fn paper(files: &[(&str, &str)]) -> Folder {
    Folder::with(&[&[DESCRIPTION], files].concat())
}

fn gaps(claim: &Value) -> Vec<&str> {
    claim["proof_gaps"].as_array().unwrap().iter().map(|gap| gap["claim"].as_str().unwrap()).collect()
}

#[test]
fn gaps_flow_along_uses_and_findings_share_their_cause() {
    let cause = "finding = { title = 'Two is above one' }\n";
    let folder = paper(&[
        ("lemma-10.toml", &format!("{FALSE}{cause}[[repair]]\nname = 'mended'\nassume = 'a < 2'")),
        ("lemma-2.toml", &format!("{FALSE}{cause}")),
        ("middle.toml", &format!("{TRUE}uses = ['lemma-2', {{ claim = 'lemma-10', parts = ['mended'] }}]")),
        ("theorem.toml", &format!("{TRUE}uses = 'middle'\nlocation = 'Theorem 1, p. 7'")),
        (".theorem.toml", "an editor's file"),
    ]);
    let output = folder.run(&["check", ".", "--json", "--out", "report"]);
    let (run, claims) = (output.json(), output.json()["claims"].as_array().unwrap().clone());
    assert_eq!(
        claims.iter().map(|claim| claim["id"].clone()).collect_vec(),
        ["lemma-2", "lemma-10", "middle", "theorem"]
    );
    assert_eq!((output.code, gaps(&claims[3]), &claims[3]["verdict"]), (1, vec!["lemma-2"], &json!("supported")));
    assert_eq!(run["findings"], json!([{ "title": "Two is above one", "claims": ["lemma-2", "lemma-10"] }]));
    let page = folder.read("report/index.html");
    assert!(page.contains("class=\"edge tainted\"") && page.contains("Theorem 1, p. 7") && !page.contains("<i>"));
    assert!(folder.read("report/report.md").contains("- **Proof incomplete.** "));
    assert_eq!(folder.run(&["verify", "report/counterexamples/lemma-10-claim.json"]).code, 0);

    // One file brings along what it uses, and a shell's *.toml is the whole paper.
    assert_eq!(folder.run(&["check", "theorem.toml", "--json"]).json()["claims"], json!([claims[3]]));
    assert_eq!(folder.run(&["check", "middle.toml", "paper.toml", "theorem.toml", "--json"]).json(), run);
}

#[test]
fn a_faulty_paper_is_refused_by_its_file() {
    let using = |ids: &str| format!("{TRUE}uses = {ids}");
    let refused = |files: &[(&str, &str)], file: &str, cause: &str| {
        let output = paper(files).run(&["check", "."]);
        [file, cause].iter().for_each(|words| output.assert_refused(words));
    };
    let theorem = ("theorem.toml", TRUE);
    refused(&[theorem, ("a.toml", &using("['theorm']"))], "a.toml", "did you mean `theorem`?");
    refused(&[theorem, ("a.toml", &using("['a']"))], "a.toml", "a -> a");
    let (into, back) = (using("['c']"), using("['theorem', 'b']"));
    refused(&[theorem, ("a.toml", &into), ("b.toml", &into), ("c.toml", &back)], "b.toml", "b -> c -> b");
    refused(&[theorem, ("a.toml", &using("[{ claim = 'theorem', parts = 'x' }]"))], "a.toml", "no part called `x`");
    refused(&[("a.toml", TRUE)], "paper.toml", "called `theorem`");
    refused(&[theorem, ("paper.toml", "main = []")], "paper.toml", "no `title`");
    refused(&[], "paper.toml", "no claim file");
    Folder::with(&[theorem]).run(&["check", "."]).assert_refused("needs a paper.toml");
}

#[test]
fn a_lone_file_says_what_it_could_not_find() {
    let folder = Folder::with(&[("paper.toml", &format!("{TRUE}uses = ['absent']"))]);
    let output = folder.run(&["check", "paper.toml"]);
    assert!(output.code == 0 && output.stdout.contains("absent, which was not found"), "{output:?}");
}

#[test]
fn a_new_paper_shows_what_its_comments_promise() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run(&["new", "my paper"]).code, 0);
    let read = |id: &str| ClaimFile::parse(id, &folder.read(&format!("my paper/{id}.toml"))).unwrap();
    let tested = |id: &str| outline(&Audit::new(Settings::default()).test(&read(id).claim_within(100_000)));
    assert_eq!(
        tested("lemma-1"),
        ["statement claim: supported", "mutant r^2 for r of claim: refuted", "remark caption of Figure 1: refuted"]
    );
    assert_eq!(tested("lemma-2"), ["statement claim: refuted", "repair room to move of claim: supported"]);
    assert_eq!(tested("theorem-3"), ["statement claim: supported", "step display 7: supported"]);

    fs::remove_file(folder.path("my paper/paper.toml")).unwrap();
    folder.run(&["new", "my paper"]).assert_refused("exists already");
    assert!(!folder.path("my paper/paper.toml").exists());
}

#[test]
#[ignore = "takes minutes"]
fn the_classic_results_stand_and_their_planted_errors_fall() {
    let gallery = crate::program::repository("examples/classics");
    let run = wasserproof::check(&[gallery.into()], &Default::default()).unwrap();
    assert!(run.claims.len() >= 30 && run.faults().is_empty(), "{:?}", run.faults());
    for claim in &run.claims {
        let (mutants, others): (Vec<_>, Vec<_>) =
            claim.parts.iter().partition(|part| part.heading.kind == Kind::Mutant);
        assert!(
            !mutants.is_empty() && others.iter().all(|part| part.verdict == Verdict::Supported),
            "{}",
            claim.explain()
        );
    }
}
