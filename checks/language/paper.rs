//! A paper as a folder: its `paper.toml`, and the `uses` that link its claim files.

use itertools::Itertools;

use super::claim_file::ClaimFile;
use super::document::{self, Keys};
use crate::checks::claim::builder::{Claim, Use};
use crate::checks::claim::paper::Paper;
use crate::checks::verdict::Kind;
use crate::expr::{Fault, ParseError};

/// Whether a file called `paper.toml` describes a paper, and is not a claim of that name.
pub fn is_description(text: &str) -> bool {
    let text = document::straighten(text);
    let is_claim = |table| document::entries(&table, &text).iter().any(|entry| entry.key.eq_ignore_ascii_case("claim"));
    !document::parse(&text).is_ok_and(is_claim)
}

/// Reads the text of `paper.toml`, for a folder whose claims have these ids.
pub fn describe(id: &str, text: &str, claims: &[&str]) -> Result<Paper, ParseError> {
    let text = document::straighten(text);
    read(id, &text, claims).map_err(|fault| fault.within(&text))
}

fn read(id: &str, text: &str, claims: &[&str]) -> Result<Paper, Fault> {
    let table = document::parse(text)?;
    let keys =
        Keys::new(document::entries(&table, text), &["title", "authors", "version", "summary", "main", "not_checked"])?;
    let list = |key| keys.items(key).iter().map(|item| item.prose("…")).collect::<Result<Vec<_>, _>>();
    let untitled =
        || Fault::new(&(0..0), "there is no `title`").hint("add the paper's, as in title = \"On robustness\"");
    let main_results = list("main")?;
    if let Some((item, id)) =
        keys.items("main").iter().zip(&main_results).find(|(_, id)| !claims.contains(&id.as_str()))
    {
        return Err(unknown(item.fault(""), id, claims));
    }
    Ok(Paper {
        id: id.to_owned(),
        title: keys.prose("title")?.filter(|title| !title.is_empty()).ok_or_else(untitled)?,
        authors: list("authors")?.join(", "),
        version: keys.prose("version")?.unwrap_or_default(),
        summary: keys.prose("summary")?.unwrap_or_default(),
        claims: claims.iter().map(|id| (*id).to_owned()).collect(),
        main_results: main_results.into_iter().unique().collect(),
        not_checked: list("not_checked")?,
    })
}

fn unknown(place: Fault, id: &str, claims: &[&str]) -> Fault {
    let fault = Fault { message: format!("no claim file of this folder is called `{id}`"), ..place };
    match id.strip_suffix(".toml") {
        Some(stem) => fault.hint(format!("leave out the ending, as in \"{stem}\"")),
        None => fault.suggest(id, claims.iter().copied()),
    }
}

/// The claims of one folder's files, with their `uses` resolved. An error comes with the index of its file.
///
/// Unless the files are the `whole` of a paper, one may use a claim that is not among them.
pub fn link(files: &[&ClaimFile], whole: bool) -> Result<Vec<Claim>, (usize, ParseError)> {
    let ids = files.iter().map(|file| file.id()).collect_vec();
    let mut claims = files.iter().map(|file| file.claim()).collect_vec();
    let mut links = vec![Vec::new(); files.len()];
    for (index, file) in files.iter().enumerate() {
        for (place, (reliance, span)) in file.uses.iter().enumerate() {
            let fail = |fault: Fault| (index, fault.within(&file.text));
            match ids.iter().position(|id| *id == reliance.claim) {
                Some(used) => {
                    claims[index].uses[place].parts = parts(reliance, &claims[used], span).map_err(fail)?;
                    links[index].push((used, span));
                }
                None if whole => return Err(fail(unknown(Fault::new(span, ""), &reliance.claim, &ids))),
                None => {}
            }
        }
    }
    // Claims are settled once all that they use is. Any that is left leads into a cycle.
    let mut is_settled = vec![false; files.len()];
    let ready =
        |settled: &[bool]| (0..files.len()).find(|&at| !settled[at] && links[at].iter().all(|to| settled[to.0]));
    while let Some(index) = ready(&is_settled) {
        is_settled[index] = true;
    }
    let Some(start) = is_settled.iter().position(|settled| !settled) else { return Ok(claims) };
    let next = |at: usize| *links[at].iter().find(|to| !is_settled[to.0]).expect("it would be settled otherwise");
    let first = (0..files.len()).fold(start, |at, _| next(at).0);
    let rest = std::iter::successors(Some(next(first).0), |at| (*at != first).then(|| next(*at).0));
    let cycle = [first].into_iter().chain(rest).map(|at| ids[at]).join(" -> ");
    let fault = Fault::new(next(first).1, format!("a cycle in `uses`: {cycle}")).hint("a proof cannot rest on itself");
    Err((first, fault.within(&files[first].text)))
}

/// The parts that a reliance names, or else all the statements.
fn parts(reliance: &Use, used: &Claim, span: &std::ops::Range<usize>) -> Result<Vec<String>, Fault> {
    let headings = used.parts.iter().map(|part| &part.heading).filter(|heading| heading.kind != Kind::Mutant);
    let names = headings.clone().map(|heading| heading.name.as_str());
    if let Some(name) = reliance.parts.iter().find(|name| !names.clone().contains(&name.as_str())) {
        return Err(Fault::new(span, format!("`{}` has no part called `{name}`", used.id)).suggest(name, names));
    }
    let statements = headings.filter(|heading| heading.kind == Kind::Statement).map(|heading| heading.name.clone());
    Ok(if reliance.parts.is_empty() { statements.collect() } else { reliance.parts.clone() })
}
