//! Checks that every name is known, used, and of the sort that its place needs.

use std::collections::BTreeSet;

use super::assertion::{Assertion, Symbol};
use super::terms::{Binder, Signature, Sort, risk_measure};
use super::variable::Values;
use crate::expr::syntax::{Comparison, Form, Operator, Sign, Syntax};
use crate::expr::{Builtin, Expr, Fault, MAX_DEPTH, Scope, Unary};
use crate::problem::continuous::Range;

pub struct Checker<'a> {
    assertion: &'a Assertion,
    /// The sort and depth of each definition that has been checked.
    checked: Vec<Option<(Sort, usize)>>,
    /// The definitions being checked, outermost first.
    open: Vec<usize>,
    /// How deep the term being checked lies, through definitions, and the deepest so far.
    depth: usize,
    deepest: usize,
    breakpoints: Vec<Comparison>,
}

impl<'a> Checker<'a> {
    fn new(assertion: &'a Assertion) -> Self {
        let checked = vec![None; assertion.definitions.len()];
        Checker { assertion, checked, open: Vec::new(), depth: 0, deepest: 0, breakpoints: Vec::new() }
    }

    /// Gives the file's breakpoints.
    pub fn check(assertion: &'a Assertion) -> Result<Vec<Comparison>, Fault> {
        let mut checker = Checker::new(assertion);
        for index in 0..assertion.definitions.len() {
            checker.definition(index)?;
        }
        let sides = || assertion.relations().flat_map(|relation| [&relation.left, &relation.right]);
        sides().try_for_each(|side| checker.expect(side, Sort::Number).map(drop))?;
        let definitions = assertion.definitions.iter().map(|definition| &definition.term);
        definitions.chain(sides()).try_for_each(|term| Placeholders(assertion).lower(term).map(drop))?;
        Ok(checker.breakpoints)
    }

    fn definition(&mut self, index: usize) -> Result<Sort, Fault> {
        if let Some((sort, depth)) = self.checked[index] {
            self.deepest = self.deepest.max(self.depth + depth);
            return Ok(sort);
        }
        self.open.push(index);
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let sort = self.sort(&self.assertion.definitions[index].term)?;
        self.checked[index] = Some((sort, self.deepest - self.depth));
        self.deepest = self.deepest.max(outer);
        self.open.pop();
        Ok(sort)
    }

    fn expect(&mut self, term: &Syntax, wanted: Sort) -> Result<Sort, Fault> {
        let found = self.sort(term)?;
        let (what, hint) = match (found, wanted) {
            (Sort::Function, Sort::Number) => (
                "a function of the coordinates, where a number belongs",
                "bind the coordinates, as in mean(f, P), maximum(f) or f(0)",
            ),
            (Sort::Distribution, Sort::Number | Sort::Function) => {
                ("a distribution, where a number or function belongs", "the function comes first, as in mean(f, P)")
            }
            (Sort::Number | Sort::Function, Sort::Distribution) => {
                ("not a distribution, but one belongs here", "declare one under [forall], as in P = \"distribution\"")
            }
            _ => return Ok(found),
        };
        Err(Fault::new(&term.span, format!("{} is {what}", quoted(term))).hint(hint))
    }

    /// The sort of a term computed from these.
    fn combined(&mut self, terms: &[Syntax]) -> Result<Sort, Fault> {
        terms.iter().try_fold(Sort::Number, |sort, term| Ok(sort.max(self.expect(term, Sort::Function)?)))
    }

    fn sort(&mut self, term: &Syntax) -> Result<Sort, Fault> {
        const DEEPEST: usize = MAX_DEPTH / 4;
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.deepest > DEEPEST {
            return Err(Fault::new(&term.span, format!("terms and definitions are nested more than {DEEPEST} deep")));
        }
        let sort = match &term.form {
            Form::Name(name) => self.name(name, term)?,
            Form::Call(name, arguments) => self.call(name, term, arguments)?,
            _ => self.combined(term.children())?,
        };
        self.depth -= 1;
        if sort == Sort::Number {
            self.note_breakpoint(term);
        }
        Ok(sort)
    }

    fn note_breakpoint(&mut self, term: &Syntax) {
        const MOST: usize = 40;
        let zero = Syntax { form: Form::Number(Box::default(), "0".to_owned()), span: 0..0 };
        let is_difference = |term: &Syntax| matches!(term.form, Form::Operation(Operator::Minus, _));
        let (left, right) = match (&term.form, term.children()) {
            (Form::Call(name, _), [u])
                if matches!(Builtin::named(name), Some(Builtin::Unary(Unary::Abs) | Builtin::Relu)) =>
            {
                (u, &zero)
            }
            (Form::Call(name, _), [u, v, ..]) if Builtin::named(name).is_some() => (u, v),
            (Form::Call(name, _), [u])
                if Builtin::named(name) == Some(Builtin::Unary(Unary::Log)) && is_difference(u) =>
            {
                (u, &zero)
            }
            (Form::Operation(Operator::Over, _), [_, u]) if is_difference(u) => (u, &zero),
            (Form::Operation(Operator::Power, _), [u, _]) if matches!(u.form, Form::Operation(..)) => (u, &zero),
            _ => return,
        };
        if self.breakpoints.len() < MOST {
            self.breakpoints.extend([Sign::AtMost, Sign::AtLeast].map(|sign| Comparison {
                left: left.clone(),
                sign,
                right: right.clone(),
            }));
        }
    }

    fn name(&mut self, name: &str, term: &Syntax) -> Result<Sort, Fault> {
        let assertion = self.assertion;
        match assertion.symbol(name) {
            Some(Symbol::Coordinate(_)) => Ok(Sort::Function),
            Some(Symbol::Constant(_)) => Ok(Sort::Number),
            Some(Symbol::Variable(index)) => Ok(match assertion.variables[index].values {
                Values::Interval(..) | Values::Set(_) => Sort::Number,
                Values::Distributions => Sort::Distribution,
                Values::Functions(_) => Sort::Function,
            }),
            Some(Symbol::Definition(index)) => {
                let Some(start) = self.open.iter().position(|open| *open == index) else {
                    return self.definition(index);
                };
                let cycle: Vec<&str> =
                    self.open[start..].iter().map(|open| &*assertion.definitions[*open].name).collect();
                Err(Fault::new(&term.span, format!("a cycle in [let]: {} -> {name}", cycle.join(" -> ")))
                    .hint("a definition cannot depend on itself; give one of these another name"))
            }
            None if Syntax::names_pi(name) || Syntax::names_infinity(name) => Ok(Sort::Number),
            None => {
                let fault = Fault::unknown_name(term, name, assertion.names.keys().map(String::as_str));
                let declare = "a name is declared in `domain`, [forall], [let] or [exists]";
                let hint = fault.hint.as_ref().map_or(declare.to_owned(), |hint| format!("{hint} ({declare})"));
                Err(fault.hint(hint))
            }
        }
    }

    /// The solvers move mass along intervals only.
    fn check_labels(&self, signature: &Signature, call: &Syntax) -> Result<(), Fault> {
        let moves = matches!(
            signature.binder,
            Binder::Worst | Binder::Envelope | Binder::Lipschitz | Binder::Smoothness | Binder::GradientNorm
        );
        match self
            .assertion
            .moving()
            .find(|axis| moves && matches!(self.assertion.domain.ranges[*axis], Range::Labels(_)))
        {
            Some(axis) => {
                let label = &self.assertion.coordinates[axis];
                Err(Fault::new(&call.head(), format!("`{}` cannot move the label `{label}`", signature.name))
                    .hint(format!("add fixed = [\"{label}\"], or give `{label}` an interval")))
            }
            None => Ok(()),
        }
    }

    fn call(&mut self, name: &str, call: &Syntax, arguments: &[Syntax]) -> Result<Sort, Fault> {
        let (builtin, signature) = (Builtin::named(name), self.assertion.term(name));
        let symbol = self.assertion.symbol(name);
        let is_own = matches!(symbol, Some(Symbol::Variable(_) | Symbol::Definition(_)));
        if let Some(known) = builtin.map(Builtin::name).or(signature.map(|term| term.name))
            && name != name.to_lowercase()
            && is_own
            && self.name(name, call).is_ok_and(|sort| sort == Sort::Function)
        {
            return Err(Fault::new(&call.head(), format!("`{name}` could be your function or the built-in `{known}`"))
                .hint(format!("write `{known}` for the built-in one, or give yours another name")));
        } else if let Some(hint) = risk_measure(name).filter(|_| !is_own) {
            return Err(Fault::new(&call.head(), format!("`{name}` is not a term, since it can be read in two ways"))
                .hint(hint));
        }
        if let Some(builtin) = builtin {
            return match builtin.check_arguments(call) {
                Err(fault) if matches!(builtin, Builtin::Min | Builtin::Max) => {
                    Err(fault.hint(format!("over the domain, write {}imum(f)", builtin.name())))
                }
                checked => checked.and_then(|()| self.combined(arguments)),
            };
        }
        if let Some(signature) = signature {
            if let (Binder::Variance, 3, Some(hint)) = (signature.binder, arguments.len(), risk_measure("VaR")) {
                return Err(Fault::arguments(call, signature.name, signature.parameters).hint(hint));
            } else if arguments.len() != signature.takes.len() {
                return Err(Fault::arguments(call, signature.name, signature.parameters));
            } else if self.assertion.coordinates.is_empty() {
                return Err(self.assertion.missing_domain(&call.head()));
            }
            self.check_labels(signature, call)?;
            arguments.iter().zip(signature.takes).try_for_each(|(term, sort)| self.expect(term, *sort).map(drop))?;
            return Ok(signature.gives);
        }
        if !is_own || self.name(name, call)? != Sort::Function {
            let known = Signature::names().chain(Builtin::names());
            return Err(Fault::unknown_function(call, name, symbol.is_some(), known));
        } else if arguments.len() != self.assertion.coordinates.len() {
            return Err(Fault::arguments(call, name, &self.assertion.coordinates.join(", ")));
        }
        self.combined(arguments)
    }
}

/// Reads every name as an unknown, which finds the faults that no instance can mend, such as `9^9^9`.
struct Placeholders<'a>(&'a Assertion);

impl Scope for Placeholders<'_> {
    type Error = Fault;

    fn declares(&self, name: &str) -> bool {
        self.0.symbol(name).is_some()
    }

    fn name(&mut self, _: &str, term: &Syntax) -> Result<Expr, Fault> {
        Ok(Expr::coordinate(term.span.start))
    }

    fn call(&mut self, name: &str, call: &Syntax) -> Result<Expr, Fault> {
        call.children().iter().try_for_each(|argument| self.lower(argument).map(drop))?;
        self.name(name, call)
    }
}

fn quoted(term: &Syntax) -> String {
    let text = term.to_string();
    if text.len() <= 40 { format!("`{text}`") } else { "this".to_owned() }
}

impl Assertion {
    /// Whether a term is the name of a definition whose value is a number.
    pub(super) fn is_defined_number(&self, term: &Syntax) -> bool {
        let is_defined =
            matches!(&term.form, Form::Name(name) if matches!(self.symbol(name), Some(Symbol::Definition(_))));
        is_defined && Checker::new(self).sort(term).is_ok_and(|sort| sort == Sort::Number)
    }

    /// Every symbol on which the terms depend, through definitions too.
    pub(super) fn reach<'a>(&'a self, terms: impl IntoIterator<Item = &'a Syntax>) -> BTreeSet<Symbol> {
        let mut pending: Vec<&Syntax> = terms.into_iter().collect();
        let mut reached = BTreeSet::new();
        while let Some(term) = pending.pop() {
            pending.extend(term.children());
            let symbol = match &term.form {
                Form::Call(name, _) if Builtin::named(name).is_some() || self.term(name).is_some() => None,
                Form::Name(name) | Form::Call(name, _) => self.symbol(name),
                _ => None,
            };
            if let Some(Symbol::Definition(index)) = symbol.filter(|symbol| reached.insert(*symbol)) {
                pending.push(&self.definitions[index].term);
            }
        }
        reached
    }
}
