//! Lemma A.14: the critical radius of a network class is of order M √(S/n), up to a logarithm.

use rand::RngExt;
use rand_distr::Binomial;

use crate::checks::prelude::*;
use crate::stats::Estimate;

const REPETITIONS: u64 = 200;

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.14", "The critical radius of a network class is of order √(S/n)")
        .method(
            r"X is uniform on $S$ points, where a network of size about $S$ takes any values up to $M_n = 1$. If
              $v_j$ sums the signs of the draws at point $j$, the localized supremum is $r \sqrt S \|v\|_2/n$ while
              the bound $M_n$ is slack, which is checked. So $r_n = 64 \sqrt S\, E\|v\|_2/n$, and that mean is
              sampled, for $S$ from 8 to 128 and $n$ from $2^{26}$ to $2^{34}$. The logarithm is out of reach.",
        )
        .statement(
            "bound",
            r"If $M_n \lesssim K$ and $S \log(Kn)/n \to 0$, then $r_n \le c M_n \sqrt{S \log(Kn)/n}$.",
            rates(-0.5, 0.5),
        )
        .mutant("1/n for its root", rates(-1.0, 0.5))
        .mutant("no S", rates(-0.5, 0.0))
        .uses("liu/theorem-3.3", &["supremum norm"])
        .uses("liu/lemma-a.1", &["upper bound"])
        .uses("liu/lemma-a.8", &["bound"])
        .uses("liu/lemma-a.13", &["bound"])
}

/// The critical radius, and the largest value that a function attaining the supremum there takes.
fn critical_radius(lab: &Lab, points: u64, size: u64) -> Outcome<(Estimate, f64)> {
    let (mut radii, mut peak) = (Vec::new(), 0.0_f64);
    for repetition in 0..REPETITIONS {
        let (mut rng, mut left) = (lab.rng(size + (points << 8) + repetition), size);
        let mut draw = |trials, chance| Binomial::new(trials, chance).map(|law| rng.sample(law)).map_err(Stop::broken);
        let mut sums = Vec::new();
        for remaining in (1..=points).rev() {
            let count = draw(left, 1.0 / remaining as f64)?;
            left -= count;
            sums.push(2.0 * draw(count, 0.5)? as f64 - count as f64);
        }
        let length = sums.iter().map(|sum| sum * sum).sum::<f64>().sqrt();
        radii.push(64.0 * (points as f64).sqrt() * length / size as f64);
        peak = sums.iter().fold(peak, |peak, sum| peak.max((points as f64).sqrt() * sum.abs() / length));
    }
    let radius = Estimate::of(&radii);
    Ok((radius, radius.mean * peak))
}

fn rates(in_size: f64, in_points: f64) -> Check {
    measured(move |lab| {
        let along = |name: &str, slope: f64, cases: [(u64, u64, u64); 5]| -> Outcome<(Measurement, Panel)> {
            let (mut curve, mut slack) = (Vec::new(), true);
            for (x, points, size) in cases {
                let (radius, peak) = critical_radius(lab, points, size)?;
                slack &= peak < 1.0;
                curve.push((x as f64, radius));
            }
            let samples = curve
                .iter()
                .map(|(x, radius)| Sample { band: Some(radius.interval(0.05)), ..(*x, radius.mean).into() });
            let panel =
                Panel::new("", Axis::log(name), Axis::log("critical radius")).with(Mark::Measured, "measured", samples);
            let rate = Rate::near(slope, 0.1).as_upper_bound(0.1).judge(
                &SlopeFit::of_estimates(&curve),
                Evidence::Statistical,
                5 * REPETITIONS as usize,
            );
            Ok((
                rate.provided(slack, "The bound on the values is not slack."),
                panel.with_slope(&format!("slope {slope}"), slope),
            ))
        };
        let (by_size, first) =
            along("sample size n, at S = 16", in_size, [26, 28, 30, 32, 34].map(|power| (1 << power, 16, 1 << power)))?;
        let (by_points, second) = along(
            "network size S, at n = 2³⁰",
            in_points,
            [8, 16, 32, 64, 128].map(|points| (points, points, 1 << 30)),
        )?;
        let summary =
            by_points.slope.map(|slope| format!("The slope in S is {:.1}.", slope.measured)).unwrap_or_default();
        let caption = "Networks that take any values on S equally likely points. The bands are 95% intervals.";
        let plot = Plot::new("radius", "The critical radius of a network class", caption, [first, second]);
        Ok(by_size
            .and(Measurement { summary: format!("{summary} {}", by_points.summary), ..by_points })
            .with_plot(plot))
    })
}
