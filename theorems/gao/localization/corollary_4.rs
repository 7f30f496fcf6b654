//! Corollary 4: the finite-sample guarantee for the robust loss of order 1.

use super::families::Family;
use super::guarantee::Penalty;
use super::peeling::{PeelingBound, ball_mutants};
use super::table::ClassTable;
use super::{regularizer, theorem_2};
use crate::checks::prelude::*;

const BOUND: &str = r"Let each member attain its Lipschitz norm at infinity, and let $\rho_n = 2 \sqrt{\tau t/n} + 4
    \sqrt{r_*} + 2/(n \sqrt{r_*})$. With probability at least $1 - \lceil \log_2(\kappa \sqrt{\tau t n}) \rceil e^{-t}$
    every $f$ has $E f \le E_n f + R_{P_n,1}(\rho_n; f) + 4 r_* + 2/n$.";

pub fn claim() -> Claim {
    let claim =
        Claim::new("gao/corollary-4", "The robust loss of order 1 bounds the true loss at a radius of order n^(-1/2)")
            .method(
                r"The tables and the linear ball of Theorem 2, on the whole space. A table's function is extended by
                  $\min_j (f(z_j) + \|f\|_{Lip} |z - z_j|)$, which attains its norm at infinity. The regularizer is then
                  $\rho \|f\|_{Lip}$, as the step below confirms by solving for it, and the chance that some member
                  breaks the bound is a multinomial or chi-square tail.",
            );
    let statement = PeelingBound {
        name: "bound",
        statement: &format!("{} {BOUND}", theorem_2::SETTING),
        whole_space: false,
        check: |count, change| theorem_2::bound(&[Family::Table, Family::Ball], Penalty::Regularizer, count, change),
        zero_count: theorem_2::zero_count(),
        mutants: ball_mutants(),
    };
    statement
        .add_to(claim)
        .step("penalty", r"For such a member, $R_{P_n,1}(\rho; f) = \rho \|f\|_{Lip}$.", penalty())
        .uses("gao/theorem-2", &["bound"])
        .uses("gao/lemma-1", &["equality"])
}

fn penalty() -> ForAll {
    for_all(|case| {
        let (table, points) = ClassTable::on_line(case)?;
        let (values, norm, radius) = (&table.rows[0], &table.variations[0], case.number("ρ", "(0, 10]")?);
        let loss = |z: &Point| Real::smallest(values.iter().zip(&points).map(|(f, at)| f + norm * (&z[0] - at).abs()));
        let atoms = points.iter().map(|point| vec![point.clone()]).collect();
        let sample = Distribution::new(atoms, table.weights.clone()).map_err(Stop::broken)?;
        Ok(equal(regularizer::on_the_line(case, sample, loss, norm, &radius)?, norm * radius).named("R(ρ; f)", "ρ ‖f‖"))
    })
    .instances(100)
}
