//! The Rust half of `benches/training.py`: trains a network on random data.
//!
//! Arguments: `small|lenet`, radius, examples, batch size, epochs. With a last argument `check` it
//! prints the data and the weights as JSON, so that the peer can be shown to take the same steps.

use anyhow::{Result, bail};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::json;
use wasserproof::network::estimator::{Architecture, Dataset, Estimator, Loss, Training};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [network, radius, examples, batch, epochs, check @ ..] = &arguments[..] else {
        bail!("usage: training_speed small|lenet RADIUS EXAMPLES BATCH EPOCHS [check]");
    };
    let mut estimator = match network.as_str() {
        "small" => Estimator::new(Architecture::dense(10, &[32, 16, 8], 1), Loss::Quadratic),
        "lenet" => Estimator::new(Architecture::lenet(), Loss::CrossEntropy),
        other => bail!("unknown network `{other}`"),
    };
    estimator.adversary.radius = radius.parse()?;
    estimator.training =
        Training { epochs: epochs.parse()?, batch: batch.parse()?, learning_rate: 1e-3, ..Training::default() };

    let (examples, Architecture { inputs, outputs, .. }) = (examples.parse::<usize>()?, &estimator.architecture);
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let mut draw = |width: usize| (0..examples * width).map(|_| random.random()).collect();
    let data = Dataset::new(draw(*inputs), draw(*outputs), *outputs)?;

    let model = estimator.fit(&data)?;
    if !check.is_empty() {
        let (before, after) = (estimator.initial_model(&data)?.parameters(), model.parameters());
        let (covariates, responses) = (data.covariates(), data.responses());
        println!("{}", json!({ "covariates": covariates, "responses": responses, "before": before, "after": after }));
    }
    Ok(())
}
