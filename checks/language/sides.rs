//! The two sides of a relation on one instance.

use super::assertion::Symbol;
use super::evaluate::{Evaluated, Evaluator, Halt, unknown};
use super::terms::{Binder, Signature};
use crate::checks::{Comparison, Outcome, Relation};
use crate::expr::syntax::{self, Form, Operator, Sign, Syntax};
use crate::expr::{Expr, Scope};

/// One term of a sum.
struct Summand<'a> {
    syntax: &'a Syntax,
    sign: i64,
    binder: Option<Binder>,
}

impl Summand<'_> {
    /// Whether it rises by c when the function in it does.
    fn is_level(&self) -> bool {
        use Binder::{EssentialSupremum, Maximum, Mean, Minimum, Worst};
        matches!(self.binder, Some(Mean | EssentialSupremum | Worst | Maximum | Minimum))
    }
}

pub fn relation(sign: Sign) -> Relation {
    match sign {
        Sign::Less => Relation::Below,
        Sign::AtMost => Relation::AtMost,
        Sign::Equal => Relation::Equal,
        Sign::AtLeast => Relation::AtLeast,
        Sign::Greater => Relation::Above,
    }
}

/// A relation with a term that no solver takes is unresolved.
fn settled(outcome: Evaluated<Comparison>, sign: Sign) -> Outcome<Comparison> {
    match outcome {
        Ok(comparison) => Ok(comparison),
        Err(Halt::OutOfReach) => Ok(Comparison::new(unknown(), relation(sign), unknown())),
        Err(Halt::Stop(stop)) => Err(stop),
    }
}

impl<'a> Evaluator<'a, '_> {
    /// The sides as they are written.
    pub fn compare(&mut self, written: &syntax::Comparison) -> Outcome<Comparison> {
        let mut compare = || {
            let (left, right) = (self.number(&written.left)?, self.number(&written.right)?);
            Ok(Comparison::new(left, relation(written.sign), right))
        };
        settled(compare(), written.sign)
    }

    /// The sides rearranged so that their ratio says how near the relation is to failing.
    ///
    /// In `worst(f, P, r, 1) <= mean(f, P) + r` a large constant in `f` would bring the ratio near 1,
    /// so the mean is taken from both sides. In `a - b <= 0`, `b` changes sides.
    pub fn compare_balanced(&mut self, written: &'a syntax::Comparison) -> Outcome<Comparison> {
        let comparison = self.compare(written)?;
        if !comparison.left.is_finite() || !comparison.right.is_finite() {
            return Ok(comparison);
        }
        settled(self.balance(written, &comparison), written.sign)
    }

    fn balance(&mut self, written: &'a syntax::Comparison, plain: &Comparison) -> Evaluated<Comparison> {
        let sides = [&written.left, &written.right].map(|side| self.summands(side));
        let all = || sides.iter().flatten();
        let worst = all().find(|summand| summand.binder == Some(Binder::Worst));
        let mean =
            sides.iter().filter(|side| side.len() > 1).flatten().find(|summand| summand.binder == Some(Binder::Mean));
        let is_zero = |side: &Syntax| matches!(&side.form, Form::Number(value, _) if value.is_zero());
        let (mut left, mut right) = (plain.left.clone(), plain.right.clone());
        if let Some(level) = worst.or(mean).filter(|_| sides.iter().all(|side| side.iter().any(Summand::is_level))) {
            let arguments = level.syntax.children();
            let function = self.lower(&arguments[0])?;
            let nominal = self.statistic_under(Binder::Mean, &function, &arguments[1])?;
            let nominal = self.value(&nominal) * level.sign;
            if nominal.exact().is_some() || nominal.width() < 1e-25 {
                (left, right) = (left - &nominal, right - nominal);
            }
        } else if let Some(zero) = [&written.left, &written.right].into_iter().position(is_zero) {
            let (mut kept, mut moved) = (Expr::from(0), Expr::from(0));
            for summand in &sides[1 - zero] {
                match self.lower(summand.syntax)? {
                    term if summand.sign < 0 && !(worst.is_some() && summand.is_level()) => moved = moved + term,
                    term => kept = kept + summand.sign * term,
                }
            }
            let (kept, moved) = (self.value(&kept), self.value(&moved));
            (left, right) = if zero == 0 { (moved, kept) } else { (kept, moved) };
        }
        let mut comparison =
            self.gains.iter().fold(Comparison::new(left, plain.relation, right), Comparison::relative_to);
        if !plain.is_exact() {
            for summand in all().filter(|summand| worst.is_none() || !summand.is_level()) {
                comparison = comparison.relative_to(&self.number(summand.syntax)?);
            }
        }
        Ok(comparison)
    }

    /// The terms of a sum, through its definitions. A long sum is left in larger pieces.
    fn summands(&self, side: &'a Syntax) -> Vec<Summand<'a>> {
        const MOST: usize = 20;
        let (mut pending, mut summands) = (vec![(side, 1)], Vec::new());
        while let Some((syntax, sign)) = pending.pop() {
            let has_room = pending.len() + summands.len() < MOST;
            match &syntax.form {
                Form::Negation(inner) => pending.push((inner, -sign)),
                Form::Operation(Operator::Plus, pair) if has_room => {
                    pending.extend([(&pair[1], sign), (&pair[0], sign)])
                }
                Form::Operation(Operator::Minus, pair) if has_room => {
                    pending.extend([(&pair[1], -sign), (&pair[0], sign)])
                }
                Form::Name(name) if let Some(Symbol::Definition(index)) = self.assertion.symbol(name) => {
                    pending.push((&self.assertion.definitions[index].term, sign));
                }
                Form::Call(name, _) => {
                    summands.push(Summand { syntax, sign, binder: Signature::named(name).map(|term| term.binder) });
                }
                _ => summands.push(Summand { syntax, sign, binder: None }),
            }
        }
        summands
    }
}
