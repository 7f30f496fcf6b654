//! The best point of a parabola, in floats.

/// Where `slope · x + curvature · x²` is largest between two ends, of which the second may be ∞. Ties go to the first.
#[inline]
pub fn best_argument(slope: f64, curvature: f64, from: f64, to: f64) -> f64 {
    if curvature < 0.0 {
        return (-0.5 * slope / curvature).max(from).min(to);
    }
    let chord = if curvature == 0.0 { slope } else { slope + curvature * (from + to) };
    if chord > 0.0 { to } else { from }
}
