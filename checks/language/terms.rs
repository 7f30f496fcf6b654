//! The terms that bind the coordinates, such as `mean` and `worst`.

/// What a term stands for. A number can stand where a function belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Number,
    Function,
    Distribution,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

/// How a term is written, and what it takes and gives.
pub struct Signature {
    pub binder: Binder,
    pub name: &'static str,
    pub parameters: &'static str,
    pub takes: &'static [Sort],
    pub gives: Sort,
}

const SIGNATURES: [Signature; 12] = {
    use Sort::{Distribution, Function, Number};
    const fn term(binder: Binder, name: &'static str, parameters: &'static str, takes: &'static [Sort]) -> Signature {
        let gives = if matches!(binder, Binder::Envelope | Binder::GradientNorm) { Function } else { Number };
        Signature { binder, name, parameters, takes, gives }
    }
    [
        term(Binder::Mean, "mean", "f, P", &[Function, Distribution]),
        term(Binder::Variance, "var", "f, P", &[Function, Distribution]),
        term(Binder::EssentialSupremum, "esssup", "f, P", &[Function, Distribution]),
        term(Binder::Worst, "worst", "f, P, radius, order", &[Function, Distribution, Number, Number]),
        term(Binder::Envelope, "envelope", "f, multiplier, order", &[Function, Number, Number]),
        term(Binder::Wasserstein, "wasserstein", "P, Q, order", &[Distribution, Distribution, Number]),
        term(Binder::Maximum, "maximum", "f", &[Function]),
        term(Binder::Minimum, "minimum", "f", &[Function]),
        term(Binder::Lipschitz, "lip", "f", &[Function]),
        term(Binder::Smoothness, "smoothness", "f", &[Function]),
        term(Binder::GradientNorm, "gradnorm", "f", &[Function]),
        term(Binder::Margin, "margin", "P", &[Distribution]),
    ]
};

impl Signature {
    /// The term of that name, in any letter case.
    pub fn named(name: &str) -> Option<&'static Signature> {
        SIGNATURES.iter().find(|signature| signature.name.eq_ignore_ascii_case(name))
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        SIGNATURES.iter().map(|signature| signature.name)
    }
}
