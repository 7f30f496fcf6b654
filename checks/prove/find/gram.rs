//! Proposes the squares by which products of facts are multiplied, from Gram matrices in floats.
//!
//! A tight inequality has only singular Gram matrices. Their range is rounded to simple rationals, and the squares are
//! drawn from it, so that an exact linear program can find their weights.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::cone::{Cone, Product};
use super::derivation::{Known, Prover};
use super::interior::{Block, Matrix};
use super::weights::{MAX_ROWS, columns, survivors};
use crate::checks::prove::check::term::{Atom, Monomial, Term};
use crate::number::Ratio;

/// The most products, and the most entries in all their Gram matrices.
const MAX_PRODUCTS: usize = 160;
const MAX_ENTRIES: usize = 9000;

/// A product, with the terms whose combinations may be squared beside it.
type Gram<'a> = (&'a Product, Vec<Term>);

impl Prover<'_> {
    /// From products and squares up to a degree. `Err` if that is too large to try.
    pub fn by_squares(&self, cone: &Cone, degree: u32) -> Result<Option<Known>, ()> {
        let products = self.products(cone, degree, MAX_PRODUCTS).ok_or(())?;
        let atoms: BTreeSet<&Atom> = products.iter().flat_map(|product| product.term.atoms()).collect();
        let basis = |half: u32| {
            let choices = (0..=half as usize).flat_map(|count| atoms.iter().rev().combinations_with_replacement(count));
            let powers = |all: Vec<&&Atom>| {
                all.into_iter().dedup_with_count().map(|(n, atom)| ((*atom).clone(), n as u32)).collect()
            };
            let terms = choices.take(200).map(|all| Term::from(Monomial(powers(all))));
            terms.filter(|term| cone.rewritten(term.clone()) == *term).collect_vec()
        };
        let bases = (0..=degree / 2).map(basis).collect_vec();
        let with_basis =
            |product| -> Gram { (product, bases[degree.saturating_sub(product.degree) as usize / 2].clone()) };
        let mut grams = products.iter().filter(|product| !product.term.is_zero()).map(with_basis).collect_vec();
        if grams.iter().map(|(_, basis)| basis.len() * (basis.len() + 1) / 2).sum::<usize>() > MAX_ENTRIES {
            return Err(());
        }
        for _ in 0..3 {
            let Some(matrices) = self.solve(cone, &mut grams)? else { break };
            let before = grams.iter().map(|(_, basis)| basis.len()).sum::<usize>();
            let mut squares = products.clone();
            for ((product, basis), [last, earlier]) in grams.iter_mut().zip(matrices) {
                let matrix = restrict(basis, &last, &earlier).ok_or(())?;
                let roots = roots(basis, matrix).ok_or(())?;
                self.spend(
                    roots.iter().map(|root| root.monomials().len().pow(2) * product.term.monomials().len()).sum(),
                )
                .ok_or(())?;
                squares.extend(roots.into_iter().map(|root| cone.with_square(product, root)));
            }
            if let Some(absurd) = self.combine(cone, squares) {
                return Ok(Some(absurd));
            } else if grams.iter().map(|(_, basis)| basis.len()).sum::<usize>() == before {
                break;
            }
        }
        Ok(None)
    }

    /// Drops the terms that plainly cannot be used, and gives the matrix of each product at two stages.
    fn solve(&self, cone: &Cone, grams: &mut Vec<Gram>) -> Result<Option<Vec<[Matrix; 2]>>, ()> {
        let (mut places, mut terms, mut size) = (Vec::new(), Vec::new(), 0);
        for (product, basis) in &*grams {
            let unit = product.term.monomials().iter().map(|(_, value)| value.abs()).max().unwrap_or(Ratio::ONE);
            let weight = product.term.scaled(&(1 / unit));
            for (j, i) in (0..basis.len()).flat_map(|j| (0..=j).map(move |i| (j, i))) {
                terms.push(cone.rewritten(&(&basis[i] * &basis[j]) * &weight));
                places.push((size + i, size + j));
                self.spend(3 + terms[terms.len() - 1].monomials().len() * (2 + 2 * cone.equations.len())).ok_or(())?;
            }
            size += basis.len();
        }
        let (all, rows) = columns(&terms);
        let entries = places.iter().zip(&all).map(|((i, j), column)| (*i, *j, column)).collect_vec();
        let alive = survivors(&entries, size, rows);
        let entries = entries.into_iter().filter(|(i, j, _)| alive[*i] && alive[*j]).collect_vec();
        let used = entries.iter().flat_map(|(.., column)| *column).map(|(row, _)| *row).sorted().dedup().collect_vec();
        let (mut blocks, mut start) = (Vec::new(), 0);
        for (_, basis) in grams.iter_mut() {
            let range = start..start + basis.len();
            let kept = range.clone().filter(|place| alive[*place]).collect_vec();
            let local = |place: &usize| kept.partition_point(|other| other < place);
            let own = &entries
                [entries.partition_point(|it| it.1 < range.start)..entries.partition_point(|it| it.1 < range.end)];
            let coefficients = own.iter().flat_map(|(i, j, column)| {
                let corners = [(local(i), local(j)), (local(j), local(i))].into_iter().dedup().collect_vec();
                column
                    .iter()
                    .cartesian_product(corners)
                    .map(|((row, value), (i, j))| (used.partition_point(|it| it <= row), (i, j, value.to_f64())))
            });
            let equations = coefficients.into_group_map().into_iter().sorted_by_key(|(row, _)| *row).collect();
            *basis = kept.iter().map(|place| basis[place - start].clone()).collect();
            blocks.extend((!kept.is_empty()).then_some(Block { size: kept.len(), equations }));
            start = range.end;
        }
        grams.retain(|(_, basis)| !basis.is_empty());
        if used.len() >= MAX_ROWS {
            return Err(());
        } else if !grams.iter().any(|(product, basis)| product.is_strict && basis.iter().any(|term| term.degree() == 0))
        {
            return Ok(None);
        }
        let stages = self.central(blocks, used.len() + 1);
        Ok(stages.map(|[last, earlier]| last.into_iter().zip(earlier).map(|(a, b)| [a, b]).collect()))
    }
}

fn simplest(value: f64, tolerance: f64) -> Option<Ratio> {
    Some(Ratio::simplest_between(&Ratio::from_f64(value - tolerance)?, &Ratio::from_f64(value + tolerance)?))
}

/// Replaces a basis by a simple one for the directions that do not fade, and gives the matrix in that basis.
fn restrict(basis: &mut Vec<Term>, last: &Matrix, earlier: &Matrix) -> Option<Matrix> {
    let eigen = last.clone().try_symmetric_eigen(f64::EPSILON, 10_000)?;
    let (mut range, mut faded, mut least) = (Vec::new(), 0.0_f64, 1.0_f64);
    for (value, vector) in eigen.eigenvalues.iter().zip(eigen.eigenvectors.column_iter()) {
        if *value > 1e-8 && (earlier * vector).dot(&vector) < 2.0 * value {
            least = least.min(*value);
            range.push(vector.iter().copied().collect_vec());
        } else {
            faded = faded.max(*value);
        }
    }
    // Gauss and Jordan's elimination, with the largest pivots.
    let mut pivots = Vec::new();
    for done in 0..range.len() {
        let places = (done..range.len()).cartesian_product(0..basis.len());
        let (row, column) = places.max_by(|a, b| range[a.0][a.1].abs().total_cmp(&range[b.0][b.1].abs()))?;
        range.swap(done, row);
        let unit = range[done].iter().map(|entry| entry / range[done][column]).collect_vec();
        for other in &mut range {
            let factor = other[column];
            other.iter_mut().zip(&unit).for_each(|(entry, along)| *entry -= factor * along);
        }
        range[done] = unit;
        pivots.push(column);
    }
    let tolerance = (3.0 * (faded / least).sqrt()).clamp(1e-6, 1e-2);
    let combined = |row: &Vec<f64>| {
        row.iter().zip(&*basis).map(|(entry, term)| Some(term.scaled(&simplest(*entry, tolerance)?))).sum()
    };
    *basis = range.iter().map(combined).collect::<Option<_>>()?;
    Some(Matrix::from_fn(pivots.len(), pivots.len(), |i, j| last[(pivots[i], pivots[j])]))
}

/// Terms whose squares have the matrix well inside their cone: its rounded Cholesky factors, alone and in pairs.
fn roots(basis: &[Term], mut matrix: Matrix) -> Option<Vec<Term>> {
    let (mut factors, mut open) = (Vec::new(), (0..basis.len()).collect_vec());
    while let Some(place) = open.iter().position_max_by(|a, b| matrix[(**a, **a)].total_cmp(&matrix[(**b, **b)])) {
        let pivot = open.remove(place);
        let (size, column) = (matrix[(pivot, pivot)], matrix.column(pivot).into_owned());
        matrix -= &column * column.transpose() / size;
        factors.push((size, column / size));
    }
    let least = factors.iter().map(|(size, _)| *size).fold(f64::INFINITY, f64::min);
    let rounded = |(size, column): &(f64, nalgebra::DVector<f64>)| {
        let unit = libm::exp2(libm::log2((size / least).sqrt()).round());
        let grain = 4.0 * basis.len().next_power_of_two() as f64;
        let parts = column
            .iter()
            .zip(basis)
            .map(|(entry, term)| Some(term.scaled(&Ratio::from_f64((entry * unit * grain).round() / grain)?)));
        parts.sum::<Option<Term>>()
    };
    let roots: Vec<Term> = factors.iter().map(rounded).collect::<Option<_>>()?;
    let pairs = roots.iter().array_combinations().flat_map(|[a, b]| [a + b, a - b]).collect_vec();
    Some([roots, pairs].concat())
}
