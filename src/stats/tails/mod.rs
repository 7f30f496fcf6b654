//! Probabilities that are computed, not sampled: exact for finite laws, and enclosed for Gaussian ones.
//!
//! Enclosures are narrow relative to their own size, far below the range of floats too. A probability
//! below `e^-10000` is only enclosed between 0 and a bound of that size.
//!
//! ```
//! use wasserproof::number::{Real, ratio};
//! use wasserproof::stats::tails::{Binomial, normal_above};
//!
//! let heads = Binomial::new(10, ratio(1, 2));
//! assert_eq!(heads.probability(|count| count >= 9), ratio(11, 1024).into());
//! assert_eq!(format!("{:.3}", normal_above(&Real::from(50))), "≈1.08e-545");
//! ```

mod binomial;
mod gaussian;
mod multinomial;
mod wide;

pub use binomial::{Binomial, clopper_pearson};
pub use gaussian::{ChiSquare, chi_mean, normal_above};
pub use multinomial::{Multinomial, exceeds};
