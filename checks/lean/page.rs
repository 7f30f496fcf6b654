//! A Lean file as it is put together: its opening, the definitions that it uses, its statement, and then its lemmas.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

const DEFINITIONS: &str = include_str!("definitions.lean");
const LEMMAS: &str = include_str!("lemmas.lean");
/// The most lemmas in a file, which Lean checks in a minute or two.
const MAX_LEMMAS: usize = 1500;

const FIELD: &str = "open Lean.Grind

-- 𝕜 is any ordered field, such as the real numbers.
variable {𝕜 : Type} [Field 𝕜] [LE 𝕜] [LT 𝕜] [Std.LawfulOrderLT 𝕜] [Std.IsLinearOrder 𝕜] [OrderedRing 𝕜]
  [DecidableLE 𝕜] [DecidableLT 𝕜] [DecidableEq 𝕜]
attribute [local instance] Semiring.natCast Ring.intCast";
const ROOTS: &str = "/-- Each nonnegative number has a square root, as in the real numbers. -/
class Roots (𝕜 : Type) [Field 𝕜] [LE 𝕜] where
  sqrt : 𝕜 → 𝕜
  spec : ∀ a : 𝕜, 0 ≤ a → 0 ≤ sqrt a ∧ sqrt a ^ 2 = a

open Roots (sqrt)
variable [Roots 𝕜]";
const OPTIONS: &str = "set_option linter.unusedVariables false
set_option linter.unusedSectionVars false
set_option linter.unusedSimpArgs false
set_option maxRecDepth 100000
set_option maxHeartbeats 2000000";

/// Why there is no Lean file, as a clause that can follow "since".
pub type Uncovered = String;

#[derive(Clone, Default)]
pub struct Page {
    /// What the instance defines, in order.
    pub definitions: Vec<String>,
    lemmas: Vec<String>,
    known: BTreeMap<String, String>,
}

/// The names in some Lean text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !"_'«»".contains(letter)).filter(|word| !word.is_empty())
}

/// The name that a block of a library declares.
fn declared(block: &str) -> &str {
    let line = block.lines().find(|line| ["def ", "theorem ", "inductive "].iter().any(|word| line.starts_with(word)));
    line.and_then(|line| line.split(' ').nth(1)).unwrap_or_default()
}

/// The blocks of a library that some text needs, in their order.
fn needed<'a>(library: &'a str, text: &str) -> Vec<&'a str> {
    let mut used: BTreeSet<&str> = words(text).collect();
    let mut blocks = Vec::new();
    for block in library.trim_end().rsplit("\n\n") {
        if used.contains(declared(block)) {
            used.extend(words(block.rsplit("-/").next().unwrap_or(block)));
            blocks.push(block);
        }
    }
    blocks.reverse();
    blocks
}

impl Page {
    /// Adds a lemma, from its binders to its proof, and gives its name.
    pub fn lemma(&mut self, text: String) -> Result<String, Uncovered> {
        if !self.known.contains_key(&text) {
            let name = format!("step'{}", self.lemmas.len() + 1);
            self.lemmas.push(format!("theorem {name} {}", text.trim_start()));
            self.known.insert(text.clone(), name);
        }
        match self.lemmas.len() <= MAX_LEMMAS {
            true => Ok(self.known[&text].clone()),
            false => Err(format!("Lean would need more than {MAX_LEMMAS} lemmas")),
        }
    }

    /// The names of the definitions that some text rests on.
    pub fn unfolding(&self, text: &str) -> Vec<String> {
        let own = self.definitions.join("\n\n");
        let own = needed(&own, text);
        let library = needed(DEFINITIONS, &format!("{text} {}", own.join(" ")));
        own.iter().chain(&library).map(|block| declared(block).to_owned()).collect()
    }

    /// The whole file. The statement is a definition in 𝕜, which is the rationals unless `is_general`.
    pub fn finish(&self, opening: &[String], is_general: bool, statement: &str, theorem: &str) -> String {
        let own = self.definitions.iter().map(String::as_str).chain([statement]).join("\n\n");
        let proof = self.lemmas.iter().map(String::as_str).chain([theorem]).join("\n\n");
        let lemmas = needed(LEMMAS, &proof).join("\n\n");
        let all = format!("{own} {proof} {lemmas}");
        let options = textwrap::Options::new(116).initial_indent("-- ").subsequent_indent("-- ");
        let comment = |line: &String| textwrap::fill(&line.replace(char::is_control, " "), &options);
        let blocks: [&str; 10] = [
            &opening.iter().map(comment).join("\n--\n"),
            "namespace Wasserproof",
            if is_general { FIELD } else { "abbrev 𝕜 := Rat" },
            if words(&all).any(|word| word == "sqrt") { ROOTS } else { "" },
            OPTIONS,
            &needed(DEFINITIONS, &all).join("\n\n"),
            &own,
            "-- The rest is the proof, which Lean checks. The last theorem of this file asserts the statement above.",
            &lemmas,
            &proof,
        ];
        blocks.iter().filter(|block| !block.is_empty()).join("\n\n") + "\n"
    }
}
