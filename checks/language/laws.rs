//! Distributions that are named, sampled or built from others, and the divergences between them.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::assertion::Symbol;
use super::evaluate::{Evaluated, Evaluator, undefined};
use super::terms::Binder;
use super::value::{Bound, Value};
use crate::checks::Stop;
use crate::expr::syntax::Syntax;
use crate::expr::{Expr, Scope, Unary};
use crate::number::{Ratio, Real};
use crate::problem::{Distribution, Point};

/// The mass at each point that has any.
pub fn merged(law: &Distribution) -> BTreeMap<Point, Ratio> {
    let mut masses = BTreeMap::new();
    law.atoms().for_each(|(point, weight)| *masses.entry(point.clone()).or_default() += weight);
    masses
}

fn distribution(atoms: impl IntoIterator<Item = (Point, Ratio)>) -> Evaluated<Distribution> {
    let (points, weights) = atoms.into_iter().filter(|(_, weight)| !weight.is_zero()).unzip();
    Ok(Distribution::new(points, weights).map_err(Stop::broken)?)
}

impl Evaluator<'_, '_> {
    pub fn law(&mut self, written: &Syntax) -> Evaluated<Distribution> {
        let syntax = self.assertion.resolved(written);
        let law = match (self.assertion.symbol_of(syntax), self.assertion.binder(syntax), syntax.children()) {
            (Some(Symbol::Definition(index)), ..) => return Ok(self.sample(index)?.0),
            (Some(symbol), ..) if let Some(Value::Law(atoms)) = self.variable(symbol) => distribution(atoms.clone())?,
            (_, Some(Binder::Dirac), coordinates) => {
                let coordinates = self.coordinates(coordinates)?;
                Distribution::dirac(self.point(&coordinates)?)
            }
            (_, Some(Binder::Mixture), [first, second, share]) => {
                let (laws, share) = ([self.law(first)?, self.law(second)?], self.lower(share)?);
                let share = Some(self.rational(&share)?).filter(|share| !share.is_negative() && *share <= 1);
                let share = share.ok_or_else(|| undefined("the share of a mixture is not from 0 to 1"))?;
                let parts = laws.iter().zip([1 - &share, share]);
                let atoms = parts
                    .flat_map(|(law, share)| law.atoms().map(move |(point, weight)| (point.clone(), weight * &share)));
                self.step()?;
                distribution(merged(&distribution(atoms)?))?
            }
            (_, Some(Binder::Pushforward), [law, maps @ ..]) => {
                let maps = self.coordinates(maps)?;
                let mut atoms = Vec::new();
                for (point, weight) in self.law(law)?.atoms() {
                    let image: Vec<Expr> = maps.iter().map(|map| self.at(map, point)).try_collect()?;
                    atoms.push((self.point(&image)?, weight.clone()));
                }
                distribution(atoms)?
            }
            _ => return Err(Stop::broken(format!("`{written}` is not a distribution")).into()),
        };
        self.show_law(written, &law);
        Ok(law)
    }

    /// The present draw of the sample that a definition names.
    fn sample(&mut self, definition: usize) -> Evaluated<(Distribution, usize)> {
        match self.assertion.definitions[definition].sample.map(|index| self.bound(index)).transpose()? {
            Some(Bound::Sample(law, draws)) => Ok((law, draws)),
            _ => Err(Stop::broken("a sample has not been drawn").into()),
        }
    }

    /// How many draws a sample or an empirical distribution has.
    pub fn draws(&mut self, syntax: &Syntax) -> usize {
        match self.assertion.symbol_of(self.assertion.resolved(syntax)) {
            Some(Symbol::Definition(index)) => self.sample(index).map_or(0, |(_, draws)| draws),
            Some(symbol) if let Some(Value::Law(atoms)) = self.variable(symbol) => atoms.len(),
            _ => 0,
        }
    }

    fn rational(&mut self, term: &Expr) -> Evaluated<Ratio> {
        const IRRATIONAL: &str =
            "the points and weights of a distribution must be rational. Try a variable in their place";
        let value = self.defined(term)?;
        match value.exact() {
            None if value.is_infinite() => Err(undefined("a point or a weight is infinite")),
            exact => exact.cloned().ok_or_else(|| self.out_of_reach(IRRATIONAL)),
        }
    }

    pub fn rational_number(&mut self, syntax: &Syntax) -> Evaluated<Ratio> {
        self.lower(syntax).and_then(|term| self.rational(&term))
    }

    fn point(&mut self, coordinates: &[Expr]) -> Evaluated<Point> {
        let point: Point = coordinates.iter().map(|term| self.rational(term)).try_collect()?;
        if self.space.contains(&point) { Ok(point) } else { Err(undefined("a point lies outside the domain")) }
    }

    /// `kl(Q, P)`, `chi2(Q, P)` or `tv(P, Q)`, as a formula in the masses.
    pub fn divergence(&mut self, binder: Binder, first: &Syntax, second: &Syntax) -> Evaluated<Expr> {
        let laws = [merged(&self.law(first)?), merged(&self.law(second)?)];
        let mut sum = Expr::from(0);
        for point in laws[0].keys().merge(laws[1].keys()).dedup() {
            let [q, p] = laws.each_ref().map(|law| law.get(point).cloned().unwrap_or_default());
            sum = sum
                + match binder {
                    Binder::TotalVariation => Expr::from((q - p).abs() / 2),
                    _ if p.is_zero() => return self.term(Real::INFINITY),
                    Binder::ChiSquare => Expr::from((q - &p).pow(2) / p),
                    _ if q.is_zero() || q == p => 0.into(),
                    _ => Expr::from(&q) * Expr::unary(Unary::Log, &(&q / p).into()),
                };
        }
        self.degenerate |= self.is_outermost() && laws[0] == laws[1];
        Ok(sum)
    }
}
