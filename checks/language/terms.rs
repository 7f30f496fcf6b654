//! The terms that claims have beyond expressions, such as `mean`, `worst` and `inf`.

/// What a term stands for. A number can stand where a function belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Number,
    Function,
    Distribution,
    Class,
    /// A distribution with a density. Where one may stand, so may any other distribution.
    Density,
    /// A vector of numbers, and one whose entries are functions.
    Vector,
    VectorField,
}

impl Sort {
    /// The sort of a vector's entries; none if this is no vector.
    pub fn entries(self) -> Option<Sort> {
        match self {
            Sort::Vector => Some(Sort::Number),
            Sort::VectorField => Some(Sort::Function),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binder {
    Mean,
    Variance,
    EssentialSupremum,
    Worst,
    Envelope,
    Wasserstein,
    Maximum,
    Minimum,
    Lipschitz,
    Smoothness,
    GradientNorm,
    Margin,
    // A file's own names hide the terms from here on.
    Quantile,
    TailMean,
    Infimum,
    Supremum,
    Sum,
    Argmin,
    Argmax,
    Indicator,
    Probability,
    Expectation,
    Sample,
    Rademacher,
    Size,
    Dirac,
    Mixture,
    Pushforward,
    KullbackLeibler,
    ChiSquare,
    TotalVariation,
    Dot,
    Norm,
    DualNorm,
    Limit,
    Exponent,
    Normal,
}

/// How a term is written, and what it takes and gives.
pub struct Signature {
    pub binder: Binder,
    pub name: &'static str,
    pub parameters: &'static str,
    pub takes: &'static [Sort],
    pub gives: Sort,
}

const SIGNATURES: [Signature; 37] = {
    use Sort::{Class, Density, Distribution, Function, Number};
    const fn term(binder: Binder, name: &'static str, parameters: &'static str, takes: &'static [Sort]) -> Signature {
        let gives = match binder {
            Binder::Envelope | Binder::GradientNorm => Function,
            Binder::Sample | Binder::Mixture => Distribution,
            Binder::Normal => Density,
            _ => Number,
        };
        Signature { binder, name, parameters, takes, gives }
    }
    [
        term(Binder::Mean, "mean", "f, P", &[Function, Density]),
        term(Binder::Variance, "var", "f, P", &[Function, Density]),
        term(Binder::EssentialSupremum, "esssup", "f, P", &[Function, Distribution]),
        term(Binder::Quantile, "quantile", "f, P, level", &[Function, Distribution, Number]),
        term(Binder::TailMean, "cvar", "f, P, share", &[Function, Distribution, Number]),
        term(Binder::Worst, "worst", "f, P, radius, order", &[Function, Distribution, Number, Number]),
        term(Binder::Envelope, "envelope", "f, multiplier, order", &[Function, Number, Number]),
        term(Binder::Wasserstein, "wasserstein", "P, Q, order", &[Distribution, Distribution, Number]),
        term(Binder::Maximum, "maximum", "f", &[Function]),
        term(Binder::Minimum, "minimum", "f", &[Function]),
        term(Binder::Lipschitz, "lip", "f", &[Function]),
        term(Binder::Smoothness, "smoothness", "f", &[Function]),
        term(Binder::GradientNorm, "gradnorm", "f", &[Function]),
        term(Binder::Margin, "margin", "P", &[Distribution]),
        term(Binder::Sample, "sample", "P, n", &[Density, Number]),
        term(Binder::Rademacher, "rademacher", "F, S", &[Class, Distribution]),
        term(Binder::Size, "size", "F", &[Class]),
        term(Binder::Mixture, "mix", "P, Q, share", &[Distribution, Distribution, Number]),
        term(Binder::KullbackLeibler, "kl", "Q, P", &[Distribution, Distribution]),
        term(Binder::ChiSquare, "chi2", "Q, P", &[Distribution, Distribution]),
        term(Binder::TotalVariation, "tv", "P, Q", &[Distribution, Distribution]),
        term(Binder::Normal, "normal", "mean, deviation", &[Number, Number]),
        // The sorts of these follow from their arguments.
        term(Binder::Infimum, "inf", "v in RANGE, TERM", &[]),
        term(Binder::Supremum, "sup", "v in RANGE, TERM", &[]),
        term(Binder::Sum, "sum", "i in RANGE, TERM", &[]),
        term(Binder::Argmin, "argmin", "v in RANGE, TERM", &[]),
        term(Binder::Argmax, "argmax", "v in RANGE, TERM", &[]),
        term(Binder::Indicator, "indicator", "EVENT", &[]),
        term(Binder::Probability, "prob", "EVENT, P", &[]),
        term(Binder::Expectation, "expect", "TERM", &[]),
        term(Binder::Dirac, "dirac", "a, …", &[]),
        term(Binder::Pushforward, "push", "P, g, …", &[]),
        term(Binder::Dot, "dot", "a, b", &[]),
        term(Binder::Norm, "norm", "v", &[]),
        term(Binder::DualNorm, "dualnorm", "v", &[]),
        term(Binder::Limit, "limit", "v -> TARGET, TERM", &[]),
        term(Binder::Exponent, "exponent", "n in RANGE, TERM", &[]),
    ]
};

/// What to write instead, if a name is the usual one of a risk measure.
///
/// These are refused. `VaR` is not the variance, and texts differ on whether the last argument of `CVaR` or `ES` is
/// the share of the tail or the level of confidence.
pub fn risk_measure(name: &str) -> Option<&'static str> {
    match name.to_lowercase().as_str() {
        "var" if !["var", "Var", "VAR"].contains(&name) => {
            Some("the value at risk at level u is quantile(f, P, u), and the variance is var(f, P)")
        }
        "cvar" | "avar" | "tvar" | "es" | "cte" if name != "cvar" => {
            Some("cvar(f, P, a) is the mean of the largest share a of f, so a confidence level of 0.95 is a = 0.05")
        }
        _ => None,
    }
}

/// What to write instead, if a name is a paper's usual sign for a term.
pub fn usual_notation(name: &str) -> Option<&'static str> {
    match name {
        "E" | "𝔼" => Some("an expectation is mean(f, P) under a distribution, and expect(TERM) over samples"),
        "Pr" | "ℙ" => Some("a probability is prob(EVENT, P) under a distribution, and prob(EVENT) over samples"),
        "lim" => Some("a limit is limit(r -> 0, TERM) or limit(n -> inf, TERM)"),
        "W" | "W1" | "W2" | "W_1" | "W_2" => Some("the Wasserstein distance of order k is wasserstein(P, Q, k)"),
        _ => None,
    }
}

impl Signature {
    /// The term of that name, in any letter case that does not spell a [`risk_measure`].
    pub fn named(name: &str) -> Option<&'static Signature> {
        SIGNATURES.iter().find(|signature| signature.name.eq_ignore_ascii_case(name) && risk_measure(name).is_none())
    }

    /// Whether a file may declare this name for a function of its own.
    pub fn can_be_hidden(&self) -> bool {
        self.binder >= Binder::Quantile
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        SIGNATURES.iter().map(|signature| signature.name)
    }
}
