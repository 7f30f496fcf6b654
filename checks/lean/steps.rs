//! The steps of a checked proof as Lean lemmas, each small enough for `grind`, and the term that joins them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::formula::{argument, call, number, operation, power, sum, text, verbatim};
use super::page::{Page, Uncovered, words};
use crate::checks::prove::check::fact::{Fact, Is};
use crate::checks::prove::check::proof::Line;
use crate::checks::prove::check::step::Step;
use crate::checks::prove::check::term::{Atom, Function, Kind, Term};
use crate::expr::syntax::{Operator, Syntax};
use crate::number::ratio;

/// A proposition, and a term that proves it.
#[derive(Clone)]
pub struct Cited {
    pub says: String,
    pub proof: String,
}

/// Writes within one theorem, in which each atom is a variable with a hypothesis that defines it.
pub struct Writer<'a> {
    pub page: &'a mut Page,
    pub variables: Vec<String>,
    atoms: BTreeMap<Atom, (String, Cited)>,
    /// The lines of the theorem's proof.
    pub tactics: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(page: &'a mut Page, variables: Vec<String>) -> Writer<'a> {
        Writer { page, variables, atoms: BTreeMap::new(), tactics: Vec::new() }
    }

    pub fn formula(&mut self, term: &Term) -> Result<Syntax, Uncovered> {
        let mut parts = Vec::new();
        for (monomial, value) in term.monomials() {
            let mut factors = Vec::from_iter((*value != 1 || monomial.degree() == 0).then(|| number(value)));
            for (atom, count) in &monomial.0 {
                factors.push(power(verbatim(self.atom(atom)?), &i64::from(*count).into())?);
            }
            parts.extend(factors.into_iter().reduce(|a, b| operation(Operator::Times, a, b)));
        }
        Ok(sum(parts))
    }

    pub fn argument(&mut self, term: &Term) -> Result<String, Uncovered> {
        self.formula(term).map(|formula| argument(&formula))
    }

    fn atom(&mut self, atom: &Atom) -> Result<String, Uncovered> {
        let value = match atom.kind() {
            Kind::Name(name) => return Ok(name.clone()),
            _ if let Some((name, _)) = self.atoms.get(atom) => return Ok(name.clone()),
            Kind::Call(Function::Max, pair) => text(&call("max", [self.formula(&pair[0])?, self.formula(&pair[1])?])),
            Kind::Call(Function::Min, pair) => text(&call("min", [self.formula(&pair[0])?, self.formula(&pair[1])?])),
            Kind::Call(Function::Inverse, base) => format!("({} : 𝕜)⁻¹", text(&self.formula(&base[0])?)),
            Kind::Call(Function::Power, pair) if pair[1] == ratio(1, 2).into() => {
                format!("sqrt {}", self.argument(&pair[0])?)
            }
            _ => return Err(format!("its proof has `{atom}`")),
        };
        let (name, proof) = (format!("m'{}", self.atoms.len()), format!("d'{}", self.atoms.len()));
        self.tactics.push(format!("obtain ⟨{name}, {proof}⟩ : ∃ m' : 𝕜, m' = {value} := ⟨_, rfl⟩"));
        self.variables.push(name.clone());
        self.atoms.insert(atom.clone(), (name.clone(), Cited { says: format!("{name} = {value}"), proof }));
        Ok(name)
    }

    /// What defines those atoms of a term that pass a test.
    pub fn definitions(&mut self, term: &Term, test: impl Fn(&Atom) -> bool) -> Result<Vec<Cited>, Uncovered> {
        self.formula(term)?;
        Ok(term
            .atoms()
            .sorted()
            .dedup()
            .filter(|atom| test(atom))
            .filter_map(|atom| Some(self.atoms.get(atom)?.1.clone()))
            .collect())
    }

    pub fn says(&mut self, fact: &Fact) -> Result<String, Uncovered> {
        let term = text(&self.formula(&fact.term)?);
        Ok(match fact.is {
            _ if fact.is_absurd() => "False".to_owned(),
            Is::Zero => format!("({term} : 𝕜) = 0"),
            Is::Nonnegative => format!("(0 : 𝕜) ≤ {term}"),
            Is::Positive => format!("(0 : 𝕜) < {term}"),
        })
    }

    /// A lemma of its own, in which `grind` sees nothing but these hypotheses, named `p'0`, `p'1` and so on.
    pub fn lemma(&mut self, from: &[Cited], says: String, tactic: &str) -> Result<Cited, Uncovered> {
        let hypotheses = from.iter().enumerate().map(|(place, it)| format!(" (p'{place} : {})", it.says)).join("");
        let body = format!("{hypotheses} :\n    {says} := by\n  {tactic}");
        let used: BTreeSet<&str> = words(&body).collect();
        let variables = self.variables.iter().filter(|name| used.contains(name.as_str())).join(" ");
        let binders = if variables.is_empty() { String::new() } else { format!("({variables} : 𝕜)") };
        let name = self.page.lemma(format!("{binders}{body}"))?;
        let proofs = from.iter().map(|it| &it.proof).join(" ");
        Ok(Cited {
            says,
            proof: format!(
                "({})",
                [&name, "(𝕜 := 𝕜)", &variables, &proofs].iter().filter(|it| !it.is_empty()).join(" ")
            ),
        })
    }

    /// A term that proves `False`, given the hypotheses from which each given fact follows.
    pub fn absurdity(
        &mut self,
        lines: &[Line],
        mut given: impl FnMut(&mut Self, usize, &Fact) -> Result<Vec<Cited>, Uncovered>,
    ) -> Result<String, Uncovered> {
        // An inequality that is a sum, and is only ever added, needs no lemma: its parts stand in for it.
        let mut is_kept = vec![false; lines.len()];
        for line in lines.iter().filter(|line| !matches!(line.step, Step::Sum(_))) {
            line.step.cited().into_iter().for_each(|place| is_kept[*place] = true);
        }
        let mut done: Vec<Vec<Cited>> = Vec::new();
        for (place, Line { step, fact, assumptions }) in lines.iter().enumerate() {
            let one = |earlier: &usize| done[*earlier][0].clone();
            let weak = |earlier: &usize| match lines[*earlier].fact.is {
                Is::Zero => format!("(zero_weakened {})", one(earlier).proof),
                Is::Nonnegative => one(earlier).proof,
                Is::Positive => format!("(weakened {})", one(earlier).proof),
            };
            let (from, tactic) = match step {
                _ if fact.truth() == Some(true) && !step.is_assumption() => (Vec::new(), "grind".to_owned()),
                Step::AssumePositive(_) | Step::AssumeNonnegative(_) => {
                    done.push(vec![Cited { says: self.says(fact)?, proof: format!("a'{place}") }]);
                    continue;
                }
                Step::Given(index) => (given(self, *index, fact)?, "grind".to_owned()),
                Step::Refute { assumption, absurd } => {
                    let says = format!("{} → False", one(assumption).says);
                    (
                        vec![Cited { says, proof: format!("(fun a'{assumption} => {})", one(absurd).proof) }],
                        "grind".to_owned(),
                    )
                }
                Step::Square(root) => {
                    let root = self.argument(root)?;
                    (
                        vec![Cited {
                            says: format!("(0 : 𝕜) ≤ {root} ^ 2"),
                            proof: "OrderedRing.sq_nonneg".to_owned(),
                        }],
                        "grind".to_owned(),
                    )
                }
                Step::Product(a, b) if fact.is != Is::Zero => {
                    let product =
                        format!("{} * {}", self.argument(&lines[*a].fact.term)?, self.argument(&lines[*b].fact.term)?);
                    let (sign, proof) = match fact.is {
                        Is::Positive => ("<", format!("(OrderedRing.mul_pos {} {})", one(a).proof, one(b).proof)),
                        _ => ("≤", format!("(OrderedRing.mul_nonneg {} {})", weak(a), weak(b))),
                    };
                    let absurd = [a, b].into_iter().find(|it| lines[**it].fact.is_absurd());
                    (
                        vec![absurd.map_or(Cited { says: format!("(0 : 𝕜) {sign} {product}"), proof }, one)],
                        "grind".to_owned(),
                    )
                }
                Step::Product(a, b) => (vec![one(a), one(b)], "grind".to_owned()),
                Step::Sum(parts) => {
                    let mut from = Vec::new();
                    for (factor, earlier) in parts {
                        let part = &lines[*earlier].fact;
                        if part.is != Is::Zero || part.truth().is_some() {
                            from.extend(done[*earlier].iter().cloned());
                            continue;
                        }
                        let factor = self.argument(factor)?;
                        let (product, proof) = (
                            format!("{factor} * {}", self.argument(&part.term)?),
                            format!("(zero_times {factor} {})", one(earlier).proof),
                        );
                        from.push(match fact.is {
                            Is::Zero => Cited { says: format!("({product} : 𝕜) = 0"), proof },
                            _ => Cited {
                                says: format!("(0 : 𝕜) ≤ {product}"),
                                proof: format!("(zero_weakened {proof})"),
                            },
                        });
                    }
                    (from.into_iter().unique_by(|it| it.says.clone()).collect(), "grind".to_owned())
                }
                Step::Law { name, at, from } => self.law(name, at, fact, from.iter().map(one).collect())?,
                _ => return Err("its proof uses subdivision, whole numbers or a constant".to_owned()),
            };
            let is_linear = matches!(step, Step::Sum(_) | Step::Square(_) | Step::Product(..)) && fact.is != Is::Zero;
            if (is_linear || from.is_empty() && fact.truth() == Some(true)) && !is_kept[place] && !fact.is_absurd() {
                done.push(from);
                continue;
            }
            let says = self.says(fact)?;
            let Cited { says, proof } = self.lemma(&from, says, &tactic)?;
            let binders = assumptions.iter().map(|open| format!(" (a'{open} : {})", done[*open][0].says)).join("");
            self.tactics.push(format!("have s'{place}{binders} := {proof}"));
            done.push(vec![Cited {
                says,
                proof: format!("(s'{place}{})", assumptions.iter().map(|open| format!(" a'{open}")).join("")),
            }]);
        }
        done.pop().and_then(|mut last| last.pop()).map(|last| last.proof).ok_or_else(|| "its proof is empty".to_owned())
    }

    /// The hypotheses and the tactic that prove an instance of a law.
    fn law(
        &mut self,
        name: &str,
        at: &[Term],
        fact: &Fact,
        mut from: Vec<Cited>,
    ) -> Result<(Vec<Cited>, String), Uncovered> {
        let terms: Vec<String> = at.iter().map(|term| self.argument(term)).try_collect()?;
        let inside: BTreeSet<&Atom> = at.iter().flat_map(Term::atoms).collect();
        from.extend(self.definitions(&fact.term, |atom| !inside.contains(atom))?);
        let hint = |lemma: &str, terms: &[String]| {
            format!("have := {lemma} (𝕜 := 𝕜) {}{}\n  ", terms.join(" "), " (by grind)".repeat(terms.len()))
        };
        let tactic = match name {
            "antisymmetry" => return Ok((from, "first | (apply Std.le_antisymm <;> grind) | grind".to_owned())),
            "inverse of a positive" | "inverse of a negative" => hint("times_inverse", &terms),
            "inverse of zero" => String::new(),
            "cancel, positive" => hint("cancel_positive", &terms),
            "cancel, nonnegative" => hint("cancel_nonnegative", &terms),
            "power of a positive" => hint("root_positive", &terms[..1]),
            "power of a nonnegative" | "power of a power" | "power of zero" => hint("Roots.spec", &terms[..1]),
            "power of a product" => {
                let product = self.argument(&(&at[0] * &at[1]))?;
                format!(
                    "have : ({product} : 𝕜) = {} * {} := by grind\n  {}",
                    terms[0],
                    terms[1],
                    hint("root_times", &terms[..2])
                )
            }
            _ if let Some((_, rule)) =
                [("max", "larger"), ("min", "smaller")].into_iter().find(|it| name.starts_with(it.0)) =>
            {
                let is_bound = fact.is != Is::Zero;
                let (lemma, premise) = if is_bound { ("bound", "") } else { ("is", " (by grind)") };
                format!(
                    "have := {rule}_{lemma} (𝕜 := 𝕜) {}{premise}\n  subst p'{}\n  ",
                    terms.join(" "),
                    from.len().saturating_sub(1)
                )
            }
            _ => return Err(format!("its proof cites the law \"{name}\"")),
        };
        Ok((from, tactic + "grind"))
    }
}
