//! Lemma 20: the Rademacher average of a network's normalized squared gradients.

use serde_json::Value;

use super::example_4::NETWORKS;
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::theorems::gao::laws::cube_t2;

/// The loss has slope `2 + clamp(u, −1, 1)`, so this is `L`, and `η = ħ_ℓ = 1`.
const LIPSCHITZ: i64 = 3;

const BOUND: &str = r"The functions $\|\nabla f\|^2/E \|\nabla f\|^2$ have Rademacher average at most $2 L (L \hbar_\phi
    + 1) \sqrt{2 d_1 E \|x\|^2/n} / (\eta^2 \zeta)$.";
const LIPSCHITZ_CONSTANT: &str =
    r"As a function of $t = W_1 x$, the squared gradient over $\|W_2\|^2$ is $2 L (L \hbar_\phi + 1)$-Lipschitz.";

const NETWORK: &str =
    "one unit, with φ(u) = u, ℓ′(u) = 2 + clamp(u, −1, 1) and y = 0, so that L = 3 and η = ζ = ħ_ℓ = 1";
const AVERAGE: &str = r"For $x$ uniform on $[-w, w]$ and $R = B w \le 1$, the functions are
    $(2 + \theta x)^2/(4 + \theta^2 w^2/3)$ with $|\theta| \le B$. By the two with $\theta = \pm B$ and Jensen's
    inequality, their Rademacher average is at least $2 R s/(4 + R^2/3)$, where $s$ is the mean size of the mean of $n$
    signs. By second moments it is at most $(R/\sqrt{3} + R^2/\sqrt{180})/\sqrt{n}$.";

pub fn claim() -> Claim {
    Claim::new("gao/lemma-20", "The stated constant bounds the complexity of a network's squared gradients")
        .method(
            r"One unit with the identity as activation, the label 0, and $x$ uniform on $[-w, w]$, which satisfies
              $T_2$. The loss has slope 2 plus its argument cut off at $\pm 1$, so $L = 3$ and
              $\eta = \zeta = \hbar_\ell = 1$. For $B w \le 1$ the class $G$ is $(2 + \theta x)^2/(4 + \theta^2 w^2/3)$,
              $|\theta| \le B$. Its two extreme members bound its average from below, and second moments from above. The
              lemma's denominator is read as the mean under the law, as in its proof and in the definition of $G$.",
        )
        .statement("bound", &format!("{NETWORKS} {BOUND}"), bound(PRINTED, printed).starting_from(small_inputs()))
        .finding(
            Weight::Substantive,
            r"The bound does not depend on $B$ or on the curvature $\hbar_\ell$ of the loss, so it vanishes when $x$
              shrinks and $B$ grows in step, which leaves the class as it is.",
            r"The repair keeps the order $n^{-1/2}$, which is all that Example 4 takes from the lemma.",
        )
        .repair(
            "with the curvature of the loss",
            r"If $\phi(0) = 0$, the average is at most $(4 L (L \hbar_\phi + B \hbar_\ell) \sqrt{2 d_2 E \|x\|^2} + 2
              L^2) / (\eta^2 \zeta \sqrt{n})$. The constants come from contracting each factor of the squared gradient
              in turn, and are not sharp.",
            bound(REPAIRED, repaired).starting_from(small_inputs()),
        )
        .mutant(
            "no B and no last term",
            bound(REPAIRED, |case, network| 2 * printed(case, network)).starting_from(small_inputs()),
        )
        .step(
            "Lipschitz constant",
            &format!("{NETWORKS} {LIPSCHITZ_CONSTANT}"),
            squared_slope("2L |t − t′|", |_| Ratio::ONE).starting_from(steep()),
        )
        .finding(
            Weight::Slip,
            r"The slope of the loss is $B \hbar_\ell$-Lipschitz in $t$, not 1-Lipschitz.",
            "This is where the statement goes wrong.",
        )
        .repair(
            "Lipschitz constant, with B",
            r"It is $2 L (L \hbar_\phi + B \hbar_\ell)$-Lipschitz.",
            squared_slope("2LBħ_ℓ |t − t′|", Ratio::clone).starting_from(steep()),
        )
        .mutant("0.95 B", squared_slope("2LBħ_ℓ |t − t′|", |radius| radius * ratio(19, 20)).starting_from(steep()))
        .uses("gao/lemma-18", &["orthonormal rows"])
}

fn small_inputs() -> Value {
    json!({ "B": 100, "ħ_φ": "1/100", "w": "1/100", "n": 1 })
}

fn steep() -> Value {
    json!({ "B": 10, "ħ_φ": "1/100", "t": "99/1000", "t'": "1/10" })
}

struct Network {
    radius: Ratio,
    /// A Lipschitz constant of the activation's slope; any positive number is one.
    activation_smoothness: Ratio,
    width: Ratio,
    root_n: Real,
}

impl Network {
    /// `√(2 E x²/n)`.
    fn scale(&self) -> Real {
        Real::from(2 * self.width.pow(2) / 3).sqrt() / &self.root_n
    }
}

const PRINTED: &str = "2L(Lħ_φ + 1) √(2d₁ E‖x‖²/n)/(η²ζ)";
const REPAIRED: &str = "(4L(Lħ_φ + Bħ_ℓ) √(2d₂ E‖x‖²) + 2L²)/(η²ζ√n)";

fn printed(_: &mut Case, network: &Network) -> Real {
    2 * LIPSCHITZ * (LIPSCHITZ * &network.activation_smoothness + 1) * network.scale()
}

fn repaired(case: &mut Case, network: &Network) -> Real {
    let scale = 4 * LIPSCHITZ * network.scale();
    case.term("4L²ħ_φ √(2d₂ E‖x‖²/n)/(η²ζ)", LIPSCHITZ * &network.activation_smoothness * &scale)
        + case.term("4LBħ_ℓ √(2d₂ E‖x‖²/n)/(η²ζ)", &network.radius * scale)
        + case.term("2L²/(η²ζ√n)", 2 * LIPSCHITZ.pow(2) / &network.root_n)
}

/// The statement that the average is at most a bound, which is written as `formula`.
fn bound(formula: &'static str, value: fn(&mut Case, &Network) -> Real) -> ForAll {
    for_all(move |case| {
        let (radius, activation_smoothness) = (case.number("B", "[1/10, 1000]")?, case.number("ħ_φ", "(0, 1]")?);
        let width = case.number("w", Range::closed(0, 1 / &radius).open_below())?;
        cube_t2(case, &(2 * &width))?;
        let size = case.integer("n", 1..=1000)?;
        let (reach, root_n) = (&radius * &width, Real::integer(size).sqrt());
        case.show("the law", format_args!("x is uniform on [−{width}, {width}]"));
        case.show("the network", NETWORK);
        case.closed_form(AVERAGE);
        // The extreme members differ by 8Bx/(4 + B²w²/3), and E|Σ σ_i x_i| ≥ E|x| E|Σ σ_i| by Jensen's inequality.
        let least = rademacher::of_two_signs(size) * (2 * &reach / (4 + reach.pow(2) / 3));
        // A member less 1 is (4θx + θ²(x² − E x²)) over at least 4, and x² has variance 4w⁴/45.
        let most = (&reach / Real::from(3).sqrt() + reach.pow(2) / Real::from(180).sqrt()) / &root_n;
        let bound = value(case, &Network { radius, activation_smoothness, width, root_n });
        Ok(at_most(least.hull(&most), bound).named("the Rademacher average", formula))
    })
}

/// The Lipschitz constant with `curvature(B)` in place of the printed 1, at `W₂ = B`. That term is called `name`.
fn squared_slope(name: &'static str, curvature: fn(&Ratio) -> Ratio) -> ForAll {
    for_all(move |case| {
        let (radius, activation_smoothness) = (case.number("B", "(0, 100]")?, case.number("ħ_φ", "(0, 1]")?);
        let (from, to) = (case.number("t", "[-1, 1]")?, case.number("t'", "[-1, 1]")?);
        let squared = |t: &Ratio| (2 + (&radius * t).clamp((-1).into(), Ratio::ONE)).pow(2);
        case.show("the network", NETWORK);
        case.show("W₂", &radius);
        let scale = 2 * LIPSCHITZ * (&to - &from).abs();
        let bound = case.term("2L²ħ_φ |t − t′|", LIPSCHITZ * activation_smoothness * &scale)
            + case.term(name, curvature(&radius) * scale);
        let change = (squared(&to) - squared(&from)).abs();
        Ok(at_most(change, bound).named("the change from t to t′", format!("2L²ħ_φ |t − t′| + {name}")))
    })
}
