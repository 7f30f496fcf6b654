//! A relation between formulas as a Lean theorem, by way of a proof that the prover finds and the checker accepts.

use itertools::Itertools;

use super::formula::{argument, compare, number, relation, text, unfolded, verbatim, with_parts};
use super::page::{Page, Uncovered};
use super::steps::{Cited, Writer};
use crate::checks::prove::check::fact::{Fact, Is};
use crate::checks::prove::check::read::{Need, Reader};
use crate::checks::prove::check::statement::{Number, Statement, Values};
use crate::checks::prove::check::term::{Atom, Function, Term};
use crate::checks::prove::find::prove;
use crate::expr::syntax::{Comparison, Form, Operator, Sign, Syntax};
use crate::number::Ratio;

/// That a claim holds at all values of some variables that meet some hypotheses.
#[derive(Clone, Default)]
pub struct Setting {
    pub variables: Vec<String>,
    pub hypotheses: Vec<Comparison>,
    pub hints: Vec<Comparison>,
}

/// A lemma that takes the variables, the hypotheses, and then what else it needs for its terms to be defined.
pub struct Theorem {
    pub name: String,
    pub needs: Vec<String>,
}

/// What a term needs in order to be defined, and the claims of which any one gives that.
type Condition = (String, Vec<Comparison>);

/// A call or a quotient in a formula, which the proof knows by a variable.
struct Node {
    /// As it is written, with the variables of the nodes inside it, and with their normal forms.
    forms: [Syntax; 3],
    name: String,
    normal: Syntax,
}

impl Setting {
    pub fn binders(&self) -> String {
        let variables = (!self.variables.is_empty()).then(|| format!("({} : 𝕜)", self.variables.join(" ")));
        let hypotheses =
            self.hypotheses.iter().enumerate().map(|(place, it)| format!("(h'{place} : {})", relation(it)));
        variables.into_iter().chain(hypotheses).join(" ")
    }

    /// A lemma of this setting, applied to the variables and to its first hypotheses.
    pub fn applied(&self, name: &str, places: impl IntoIterator<Item = usize>) -> String {
        let hypotheses = places.into_iter().map(|place| format!("h'{place}"));
        [format!("{name} (𝕜 := 𝕜)")].into_iter().chain(self.variables.iter().cloned()).chain(hypotheses).join(" ")
    }

    fn statement(&self, claim: &Comparison) -> Statement {
        let open = |it: &Comparison| compare(unfolded(&it.left), it.sign, unfolded(&it.right));
        let number =
            |name: &String| Number { name: name.clone(), values: Values::Real, listed: Vec::new(), is_term: false };
        Statement {
            numbers: self.variables.iter().map(number).collect(),
            constants: Vec::new(),
            hypotheses: self.hypotheses.iter().map(open).collect(),
            claim: open(claim),
            hints: self.hints.iter().map(open).collect(),
        }
    }

    /// The name of a lemma that needs nothing beyond the hypotheses.
    pub fn lemma(&self, page: &mut Page, claim: &Comparison) -> Result<String, Uncovered> {
        let Theorem { name, needs } = self.theorem(page, claim)?;
        needs.first().map_or(Ok(name), |need| Err(format!("no proof was found that {need}")))
    }

    pub fn theorem(&self, page: &mut Page, claim: &Comparison) -> Result<Theorem, Uncovered> {
        let signs = if claim.sign == Sign::Equal { vec![Sign::AtMost, Sign::AtLeast] } else { vec![claim.sign] };
        let (mut halves, mut needs) = (Vec::new(), Vec::<String>::new());
        for sign in signs {
            let (core, nodes, conditions) = self.core(page, &Comparison { sign, ..claim.clone() })?;
            let mut proofs = (0..self.hypotheses.len()).map(|place| format!("h'{place}")).collect_vec();
            for (says, claims) in conditions {
                proofs.push(self.condition(page, &claims).unwrap_or_else(|| {
                    needs.extend((!needs.contains(&says)).then(|| says.clone()));
                    format!("k'{}", needs.iter().take_while(|need| **need != says).count())
                }));
            }
            halves.push(format!(
                "{}{}{} {}",
                self.applied(&core, []),
                " _".repeat(nodes),
                " rfl".repeat(nodes),
                proofs.join(" ")
            ));
        }
        let proof = match &halves[..] {
            [below, above] => format!("Std.le_antisymm ({below}) ({above})"),
            _ => halves.concat(),
        };
        let extra = needs.iter().enumerate().map(|(place, need)| format!(" (k'{place} : {need})")).join("");
        Ok(Theorem {
            name: page.lemma(format!("{}{extra} :\n    {} :=\n  {proof}", self.binders(), relation(claim)))?,
            needs,
        })
    }

    /// A proof that a term is defined, by one of some claims, from the hypotheses whose terms are all defined.
    fn condition(&self, page: &mut Page, claims: &[Comparison]) -> Option<String> {
        let is_total = |place: &usize| {
            let statement = self.statement(&self.hypotheses[*place]);
            let mut reader = Reader::new(statement.names());
            reader.sides(&statement.claim).is_some() && reader.needs.iter().all(|need| need.fact().truth().is_some())
        };
        let places = (0..self.hypotheses.len()).filter(is_total).collect_vec();
        let hypotheses = places.iter().map(|place| self.hypotheses[*place].clone()).collect();
        let setting = Setting { variables: self.variables.clone(), hypotheses, hints: Vec::new() };
        claims.iter().find_map(|claim| {
            let mut draft = page.clone();
            let proof = setting.applied(&setting.lemma(&mut draft, claim).ok()?, places.iter().copied());
            *page = draft;
            Some(match claim.sign {
                Sign::AtLeast => format!("({proof})"),
                Sign::Less => format!("(Std.ne_of_lt ({proof}))"),
                _ => format!("(Std.ne_of_lt ({proof})).symm"),
            })
        })
    }

    /// A lemma in which each node is a variable, the number of those, and each condition with the claims that give it.
    fn core(&self, page: &mut Page, claim: &Comparison) -> Result<(String, usize, Vec<Condition>), Uncovered> {
        let statement = self.statement(claim);
        let proof = prove(&statement)
            .ok_or_else(|| format!("no proof was found of {} that Lean can follow", relation(claim)))?;
        let checked = statement.check(&proof).map_err(|rejection| rejection.detail)?;
        let mut nodes = Nodes { statement: &statement, all: Vec::new() };
        let mut writer = Writer::new(page, self.variables.clone());
        let mut written = Vec::new();
        for it in statement.hypotheses.iter().chain([&statement.claim]) {
            let (left, right) = (nodes.forms(&mut writer, &it.left)?, nodes.forms(&mut writer, &it.right)?);
            written.push([0, 1].map(|form| relation(&compare(left[form].clone(), it.sign, right[form].clone()))));
        }
        let [goal, normal_goal] = written.pop().unwrap_or_default();
        let failure = Cited { says: format!("¬ ({normal_goal})"), proof: "goal'".to_owned() };
        let assumed = written
            .iter()
            .enumerate()
            .map(|(place, [_, says])| Cited { says: says.clone(), proof: format!("h'{place}") });
        let (assumed, mut conditions, mut binders) = (assumed.collect_vec(), Vec::new(), String::new());
        let last = match checked.first() {
            None => writer.lemma(&[&assumed[..], &[failure]].concat(), "False".to_owned(), "grind")?.proof,
            Some((case, lines)) => writer.absurdity(lines, |writer, place, fact| match assumed.get(place) {
                Some(hypothesis) => Ok(vec![hypothesis.clone()]),
                None if place + 1 == case.given.len() => Ok(vec![failure.clone()]),
                None => {
                    let (node, is_root) = nodes.needing(fact).ok_or_else(|| "a term may be undefined".to_owned())?;
                    let [whole, named, normal] =
                        node.forms.each_ref().map(|form| form.children()[usize::from(!is_root)].clone());
                    let says = |base: &Syntax| format!("({} : 𝕜) {} 0", text(base), if is_root { "≥" } else { "≠" });
                    let signs = if is_root { &[Sign::AtLeast][..] } else { &[Sign::Greater, Sign::Less] };
                    let proof = format!("k'{}", conditions.len());
                    binders += &format!(" ({proof} : {})", says(&named));
                    conditions.push((
                        says(&whole),
                        signs.iter().map(|sign| compare(whole.clone(), *sign, number(&Ratio::ZERO))).collect(),
                    ));
                    let is_inverse = |atom: &Atom| !is_root && matches!(atom.call(), Some((Function::Inverse, _)));
                    Ok([vec![Cited { says: says(&normal), proof }], writer.definitions(&fact.term, is_inverse)?]
                        .concat())
                }
            })?,
        };
        let names = self.variables.iter().chain(nodes.all.iter().map(|node| &node.name)).join(" ");
        let names = if names.is_empty() { names } else { format!("({names} : 𝕜)") };
        let equations =
            nodes.all.iter().map(|node| format!(" (e'{0} : {0} = {1})", node.name, text(&node.forms[1]))).join("");
        let hypotheses = written.iter().enumerate().map(|(place, [says, _])| format!(" (h'{place} : {says})")).join("");
        let tactics = writer.tactics.iter().map(|line| format!("\n  {line}")).join("");
        let opening = "apply Classical.byContradiction\n  intro goal'";
        let name = page.lemma(format!(
            "{names}{equations}{hypotheses}{binders} :\n    {goal} := by\n  {opening}{tactics}\n  exact {last}"
        ))?;
        Ok((name, nodes.all.len(), conditions))
    }
}

struct Nodes<'a> {
    statement: &'a Statement,
    all: Vec<Node>,
}

impl Nodes<'_> {
    fn term(&self, formula: &Syntax) -> Result<Term, Uncovered> {
        Reader::new(self.statement.names()).term(formula).ok_or_else(|| "a term is too large".to_owned())
    }

    /// A formula with a variable for each outermost node, and with that node's normal form.
    fn forms(&mut self, writer: &mut Writer, formula: &Syntax) -> Result<[Syntax; 2], Uncovered> {
        let both = |node: &Node| [verbatim(&node.name), node.normal.clone()];
        if let Some(node) = self.all.iter().find(|node| node.forms[0] == *formula) {
            return Ok(both(node));
        }
        let parts: Vec<[Syntax; 2]> = formula.children().iter().map(|part| self.forms(writer, part)).try_collect()?;
        let [named, normal] = [0, 1].map(|form| with_parts(formula, parts.iter().map(|it| it[form].clone()).collect()));
        let (own, tactic) = match (&formula.form, formula.children()) {
            (Form::Operation(Operator::Over, _), [_, divisor]) if !matches!(divisor.form, Form::Number(..)) => {
                let divisor = self.term(divisor)?;
                let same =
                    format!("have same : ({} : 𝕜) = {} := by grind", text(&parts[1][1]), writer.argument(&divisor)?);
                (
                    divisor.inverse(),
                    format!("{same}\n  have := congrArg (fun z : 𝕜 => z⁻¹) same\n  clear same\n  grind"),
                )
            }
            (Form::Call(name, _), _) if name == "sqrt" => {
                let (root, written) = (self.term(formula)?, argument(&parts[0][1]));
                let tactic = match root.constant() {
                    Some(_) => {
                        format!("exact p'0.trans (root_is {written} {} (by grind) (by grind))", writer.argument(&root)?)
                    }
                    None => "exact p'0.trans ((congrArg sqrt (by grind)).trans p'1.symm)".to_owned(),
                };
                (root, tactic)
            }
            (Form::Call(name, _), [first, _]) => {
                let (own, rule) = (self.term(formula)?, if name == "max" { "larger" } else { "smaller" });
                let tactic = match own.atom().and_then(Atom::call) {
                    None => "grind [larger, smaller]".to_owned(),
                    Some((_, sorted)) => {
                        let order = if sorted[0] == self.term(first)? { "congr" } else { "swap" };
                        format!("exact p'0.trans (({rule}_{order} (by grind) (by grind)).trans p'1.symm)")
                    }
                };
                (own, tactic)
            }
            _ => return Ok([named, normal]),
        };
        let (name, value) = (format!("n'{}", self.all.len()), writer.formula(&self.term(formula)?)?);
        let equation = Cited { says: format!("{name} = {}", text(&normal)), proof: format!("e'{name}") };
        let from = [vec![equation], writer.definitions(&own, |_| true)?].concat();
        writer.variables.push(name.clone());
        let proof = writer.lemma(&from, format!("{name} = {}", text(&value)), &tactic)?.proof;
        writer.tactics.extend([format!("replace e'{name} := {proof}"), format!("subst {name}")]);
        self.all.push(Node { forms: [formula.clone(), named, normal], name, normal: value });
        Ok(both(&self.all[self.all.len() - 1]))
    }

    /// The root, with `true`, or the quotient that is defined only if a fact holds.
    fn needing(&self, fact: &Fact) -> Option<(&Node, bool)> {
        self.all.iter().find_map(|node| {
            let need = match (&node.forms[0].form, node.forms[0].children()) {
                (Form::Operation(..), [_, divisor]) => Need::Nonzero(self.term(divisor).ok()?),
                (_, [base]) => Need::Fact(Is::Nonnegative.of(self.term(base).ok()?)),
                _ => return None,
            };
            (need.fact() == *fact).then_some((node, fact.is != Is::Zero))
        })
    }
}
