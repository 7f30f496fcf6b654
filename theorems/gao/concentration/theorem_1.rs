//! Theorem 1: the regularizer controls the lower tail of an empirical mean.

use super::finite_space::{any_law, bit, sample_size};
use super::gaussian_loss::{GaussianLoss, Shape, confidence, far_tail};
use super::level::{Form, PRINTED, decay, fails_at_most, level, radius, shown_level, tighter};
use super::tabulated::Tabulated;
use crate::checks::prelude::*;
use crate::theorems::gao::laws::{FiniteLaw, rounded_up};

const TAIL: &str = "exp(−n I(ε; −f)²/τ)";
const REGULARIZER: &str = "R(√(τt/n); −f)";

const QUADRATIC_GAP: &str = r"The loss $f = -z^2$ is bounded above, and $P = N(0, 1)$ satisfies $T_1(2)$. At $n = 1$ the
    gap is $F(z) = z^2 - 1$. So at $z = t + 1$ with $t \ge 1$ it is at least $t^2$, while $1 + |z| \le 3t$.";

pub fn claim() -> Claim {
    let below_two = ["tail bound", "deviation bound"];
    let at_two = ["tail bound, order 2", "deviation bound, order 2"];
    Claim::new("gao/theorem-1", "The regularizer bounds how far an empirical loss falls below the true one")
        .method(
            r"Every probability is computed. At order 1 the samples of a finite law are enumerated, the regularizer $R$
              comes from the solver, and the rate function $I_1$ from its definition. At order 2 the law is
              $N(\mu e_1, I_d)$ and the loss linear or quadratic, so that $R$ and $I_2$ have closed forms and the tails
              are normal or chi-square. For a linear loss the same numbers serve every order from 1 to 2. The families
              contain $-f$ with $f$, which tests the bounds for the upper tail too.",
        )
        .statement(
            below_two[0],
            r"Let $1 \le p < 2$, let $P$ satisfy $T_p(\tau)$, and let $f \le M + L\|z\|^p$. For $\varepsilon > 0$,
              $E_P f - E_{P_n} f > \varepsilon$ has probability at most $\exp(-n I_p(\varepsilon; -f)^2/\tau)$.",
            finite(Form::Tail, PRINTED),
        )
        .mutant("0.9 τ in the tail bound", finite(Form::Tail, tighter()))
        .statement(
            below_two[1],
            r"For $t > 0$, with probability at least $1 - e^{-t}$,
              $E_P f \le E_{P_n} f + R_{P,p}(\sqrt{\tau t/n}; -f)$.",
            finite(Form::Deviation, PRINTED),
        )
        .mutant("0.9 τ in the deviation bound", finite(Form::Deviation, tighter()))
        .statement(at_two[0], r"The tail bound holds at $p = 2$.", gaussian(Form::Tail, PRINTED))
        .mutant("0.9 τ in the tail bound at order 2", gaussian(Form::Tail, tighter()))
        .statement(at_two[1], r"The deviation bound holds at $p = 2$.", gaussian(Form::Deviation, PRINTED))
        .mutant("0.9 τ in the deviation bound at order 2", gaussian(Form::Deviation, tighter()))
        .step(
            "growth of the gap",
            r"If $P$ satisfies $T_p(\tau)$ and $f \le M + L\|z\|^p$, then the gap $F = E_P f - E_{P_n} f$ has the growth
              that Lemma 7 asks for. At $p = n = 1$ this is $F(z) \lesssim 1 + |z|$.",
            growth_of_the_gap(),
        )
        .finding(
            Weight::Slip,
            r"The theorem bounds $f$ from above, but the gap grows with $-f$. For $f = -z^2$ under $N(0, 1)$ the gap at
              $z = t + 1$ is at least $t^2$, while $1 + |z| \le 3t$.",
            r"The theorem survives: if $-f$ grows faster than every $L\|z\|^p$, its regularizer is infinite and the
              bound says nothing. The later results assume Lipschitz or smooth losses, which grow slowly both ways.",
        )
        .repair(
            "growth of −f",
            r"The theorem holds with $-f \le M + L\|z\|^p$ as its hypothesis.",
            finite(Form::Deviation, PRINTED).instances(60),
        )
        .mutant("0.9 τ in the repair", finite(Form::Deviation, tighter()))
        .uses_for(&below_two[..1], "gao/lemma-7", &below_two[..1])
        .uses_for(&below_two[1..], "gao/lemma-7", &below_two[1..])
        .uses_for(&at_two[..1], "gao/lemma-7", &at_two[..1])
        .uses_for(&at_two[1..], "gao/lemma-7", &at_two[1..])
        .figure(|_| tails())
}

fn finite(form: Form, factor: Ratio) -> ForAll {
    for_all(move |case| {
        let law = any_law(case)?;
        let (size, loss) = (sample_size(case, &law)?, Tabulated::draw(case, &law)?);
        let (deviation, radius) = loss.deviation(case, form)?;
        let tau = &factor * law.t1(case)?;
        let t = shown_level(case, size, radius, &tau);
        Ok(match form {
            Form::Tail => fails_at_most(loss.gap_above(size, &deviation), TAIL, t),
            Form::Deviation => {
                fails_at_most(loss.gap_above(size, &case.event_term(REGULARIZER, deviation)), "e^(−t)", t)
            }
        })
    })
    .starting_from(json!({
        "space": "line", "P": bit("99/100", "1/100"), "n": 1, "f": [1, 0], "epsilon": "989/1000", "radius": "989/1000",
    }))
}

fn gaussian(form: Form, factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (loss, tau) = GaussianLoss::draw(case, Shape::ALL)?;
        let (t, tau, mirror) = (confidence(case)?, &factor * tau, loss.negated());
        let deviation = mirror.regularizer(&radius(loss.size, &t, &tau));
        Ok(match form {
            Form::Deviation => fails_at_most(loss.gap_above(&case.event_term(REGULARIZER, deviation)), "e^(−t)", t),
            Form::Tail => {
                // Any ε will do; this one keeps the exponent near t, and is within reach of the loss.
                let deviation = rounded_up(&(deviation * ratio(999, 1000)))?;
                let exponent = level(loss.size, mirror.rate(&deviation), &tau);
                case.show("ε", &deviation);
                fails_at_most(loss.gap_above(&deviation.into()), TAIL, exponent)
            }
        })
    })
    .starting_from(far_tail())
}

fn growth_of_the_gap() -> ForAll {
    bounded_on_family(PowerLaw::new(1, 2), PowerLaw::new(3, 1), [1, 10, 100], |case, t| {
        case.closed_form(QUADRATIC_GAP);
        let z = t + 1;
        Ok(((z.pow(2) - 1).into(), (1 + z.abs()).into()))
    })
}

fn tails() -> Outcome<Plot> {
    const SIZE: usize = 40;
    let two_points = |title: &str, mass: Ratio| {
        let law = FiniteLaw::two_point(&Ratio::ONE, &mass)?;
        let (loss, (tau, _)) = (Tabulated { law: &law, values: vec![1.into(), 0.into()] }, law.t1_constant()?);
        panel(title, 1 - mass, |deviation| {
            let exponent = level(SIZE, loss.negated().rate(deviation)?, &tau);
            Ok((loss.gap_above(SIZE, &deviation.into()), decay(exponent)))
        })
    };
    let gaussian = |title: &str, shape: Shape, dimension: usize| {
        let loss = GaussianLoss { shape, scale: Ratio::ONE, dimension, offset: Ratio::ZERO, size: SIZE };
        panel(title, ratio(6, 5), |deviation| {
            let exponent = level(SIZE, loss.negated().rate(deviation), &2.into());
            Ok((loss.gap_above(&deviation.into()), decay(exponent)))
        })
    };
    let panels = [
        two_points("Order 1: a fair coin", ratio(1, 2))?,
        two_points("Order 1: a coin with chance 1/20", ratio(1, 20))?,
        gaussian("Order 2: f = z under N(0, 1)", Shape::Linear, 1)?,
        gaussian("Order 2: f = ‖z‖²/2 under N(0, I₃)", Shape::Convex, 3)?,
    ];
    let caption = "The probability that the mean of 40 draws falls more than ε below the true mean, computed \
                   exactly or enclosed, against exp(−n I(ε; −f)²/τ) with the sharp τ of each law.";
    Ok(Plot::new("tails", "Tail probabilities against the bound of Theorem 1", caption, panels))
}

/// A probability and its bound, for deviations from 0 to just below `reach`.
fn panel(title: &str, reach: Ratio, sides: impl Fn(&Ratio) -> Outcome<(Real, Real)>) -> Outcome<Panel> {
    let (mut probabilities, mut bounds) = (Vec::new(), Vec::new());
    for step in 1..240 {
        let deviation = &reach * ratio(step, 240);
        let (probability, bound) = sides(&deviation)?;
        probabilities.push((deviation.to_f64(), probability.to_f64()));
        bounds.push((deviation.to_f64(), bound.to_f64()));
    }
    let axes = Panel::new(title, Axis::linear("deviation ε"), Axis::log("probability"));
    Ok(axes.with(Mark::Line, "computed probability", probabilities).with(Mark::Guide, "bound of Theorem 1", bounds))
}
