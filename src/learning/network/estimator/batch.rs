//! A mini-batch on its way forward and backward through a model.

use super::architecture::Kind;
use super::lanes::{LANES, Lanes, vectorized};
use super::weights::{TILE, Weights};
use super::{Dataset, Loss, Model, convolution, dense};

/// Up to sixteen examples, one a lane.
pub struct Block {
    /// 1 in the lanes that hold an example, and 0 in the others.
    pub live: Lanes,
    pub covariates: Vec<Lanes>,
    pub responses: Vec<Lanes>,
    /// How far the adversary has moved the covariates.
    pub displacement: Vec<Lanes>,
    /// Each example's gradient in its covariates, or in its responses: whichever was asked last.
    pub slope: Vec<Lanes>,
    /// The network's input, then each layer's output, padded to whole tiles.
    pub signals: Vec<Vec<Lanes>>,
    /// For each convolution, the positions that pooling chose.
    winners: Vec<Vec<Lanes>>,
}

/// The blocks of a mini-batch, with the buffers that they share.
pub struct Batch {
    /// The number of examples loaded.
    pub examples: usize,
    blocks: Vec<Block>,
    scratch: Scratch,
}

struct Scratch {
    /// The gradient in each of a block's signals.
    gradients: Vec<Vec<Lanes>>,
    spread: Vec<Lanes>,
}

impl Block {
    fn new(model: &Model) -> Self {
        let zeros = |length| vec![Lanes::ZERO; length];
        let winners = model.shapes.iter().filter(|shape| matches!(shape.kind, Kind::Convolution(_)));
        Self {
            live: Lanes::ZERO,
            covariates: zeros(model.inputs),
            responses: zeros(model.outputs()),
            displacement: zeros(model.inputs),
            slope: Vec::new(),
            signals: signals(model),
            winners: winners.map(|shape| zeros(shape.outputs)).collect(),
        }
    }

    /// Idle lanes repeat an example, so that they stay finite whenever the others do.
    fn load(&mut self, data: &Dataset, indices: &[usize]) {
        self.live = Lanes::from_fn(|lane| f32::from(lane < indices.len()));
        let rows: [usize; LANES] = std::array::from_fn(|lane| indices[lane.min(indices.len() - 1)]);
        gather(&data.covariates, &rows, &mut self.covariates);
        gather(&data.responses, &rows, &mut self.responses);
        self.signals[0][..data.dimension].copy_from_slice(&self.covariates);
    }

    pub fn outputs(&self) -> &[Lanes] {
        &self.signals[self.signals.len() - 1][..self.responses.len()]
    }

    fn forward(&mut self, model: &Model) {
        for (index, (shape, layer)) in model.shapes.iter().zip(&model.layers).enumerate() {
            let (input, output) = neighbours(&mut self.signals, index);
            match shape.kind {
                Kind::Dense(order) => dense::forward(layer, order, input, output),
                Kind::Convolution(image) => {
                    convolution::forward(layer, image, input, output, &mut self.winners[index]);
                }
            }
        }
    }

    /// Adds the gradient in the parameters to `sums` if they are given; otherwise leaves the
    /// gradient in the covariates in `scratch.gradients[0]`.
    fn backward(&self, model: &Model, loss: Loss, scratch: &mut Scratch, mut sums: Option<&mut [Weights]>) {
        let Scratch { gradients, spread } = scratch;
        start_backward(self, loss, &mut gradients[model.layers.len()][..self.responses.len()]);
        for (index, (shape, layer)) in model.shapes.iter().zip(&model.layers).enumerate().rev() {
            let (downstream, upstream) = neighbours(gradients, index);
            let passes_on = index > 0 || sums.is_none();
            let sum = sums.as_deref_mut().map(|sums| &mut sums[index]);
            let input = &self.signals[index];
            match shape.kind {
                Kind::Dense(order) => {
                    if let Some(order) = order {
                        dense::through_activation(order, &self.signals[index + 1], upstream);
                    }
                    if let Some(sum) = sum {
                        dense::weight_gradient(input, upstream, sum);
                    }
                    if passes_on {
                        dense::input_gradient(layer, upstream, downstream);
                    }
                }
                Kind::Convolution(image) => {
                    convolution::through_pooling(layer.units, image, upstream, &self.winners[index], spread);
                    if let Some(sum) = sum {
                        convolution::weight_gradient(image, input, spread, sum);
                    }
                    if passes_on {
                        convolution::input_gradient(layer, image, spread, downstream);
                    }
                }
            }
        }
    }
}

fn signals(model: &Model) -> Vec<Vec<Lanes>> {
    let lengths = [model.inputs].into_iter().chain(model.shapes.iter().map(|shape| shape.outputs));
    lengths.map(|length| vec![Lanes::ZERO; length.next_multiple_of(TILE)]).collect()
}

/// The signals before and after a layer.
fn neighbours(signals: &mut [Vec<Lanes>], layer: usize) -> (&mut [Lanes], &mut [Lanes]) {
    let (before, after) = signals.split_at_mut(layer + 1);
    (&mut before[layer], &mut after[0])
}

fn gather(table: &[f32], rows: &[usize; LANES], columns: &mut [Lanes]) {
    let width = columns.len();
    for (lane, row) in rows.iter().enumerate() {
        for (column, &value) in columns.iter_mut().zip(&table[row * width..][..width]) {
            column.0[lane] = value;
        }
    }
}

vectorized!(
    fn start_backward(block: &Block, loss: Loss, gradient: &mut [Lanes]) {
        loss.output_gradient(block.outputs(), &block.responses, gradient);
        for slope in gradient {
            *slope = slope.where_positive(block.live);
        }
    }
);

vectorized!(
    fn response_slope(block: &mut Block, loss: Loss) {
        let outputs = &block.signals[block.signals.len() - 1][..block.responses.len()];
        block.slope.resize(outputs.len(), Lanes::ZERO);
        loss.response_gradient(outputs, &block.responses, &mut block.slope);
        for slope in &mut block.slope {
            *slope = slope.where_positive(block.live);
        }
    }
);

impl Batch {
    pub fn new(model: &Model) -> Self {
        let scratch = Scratch { gradients: signals(model), spread: Vec::new() };
        Self { examples: 0, blocks: Vec::new(), scratch }
    }

    pub fn load(&mut self, model: &Model, data: &Dataset, indices: &[usize]) {
        self.examples = indices.len();
        while self.blocks.len() * LANES < indices.len() {
            self.blocks.push(Block::new(model));
        }
        for (block, indices) in self.blocks.iter_mut().zip(indices.chunks(LANES)) {
            block.load(data, indices);
        }
    }

    /// The blocks in use.
    #[inline(always)]
    pub fn blocks(&mut self) -> &mut [Block] {
        &mut self.blocks[..self.examples.div_ceil(LANES)]
    }

    pub fn forward(&mut self, model: &Model) {
        self.blocks().iter_mut().for_each(|block| block.forward(model));
    }

    /// Runs forward and back, and leaves in each block's slope the gradient in the covariates.
    pub fn covariate_slopes(&mut self, model: &Model, loss: Loss) {
        for block in &mut self.blocks[..self.examples.div_ceil(LANES)] {
            block.forward(model);
            block.backward(model, loss, &mut self.scratch, None);
            block.slope.clear();
            block.slope.extend_from_slice(&self.scratch.gradients[0][..model.inputs]);
        }
    }

    /// After [`Self::forward`], leaves in each block's slope the gradient in the responses.
    pub fn response_slopes(&mut self, loss: Loss) {
        self.blocks().iter_mut().for_each(|block| response_slope(block, loss));
    }

    /// After [`Self::forward`], adds the gradient of the batch's total loss to `sums`.
    pub fn add_gradient(&mut self, model: &Model, loss: Loss, sums: &mut [Weights]) {
        for block in &self.blocks[..self.examples.div_ceil(LANES)] {
            block.backward(model, loss, &mut self.scratch, Some(sums));
        }
    }

    /// The mean over the examples of some of each block's values.
    pub fn means(&self, of: impl Fn(&Block) -> &[Lanes]) -> Vec<f32> {
        let (width, rows) = (of(&self.blocks[0]).len(), self.rows(of));
        (0..width).map(|column| rows[column..].iter().step_by(width).sum::<f32>() / self.examples as f32).collect()
    }

    /// Some of each block's values, example after example.
    pub fn rows(&self, of: impl Fn(&Block) -> &[Lanes]) -> Vec<f32> {
        let row = |index: usize| of(&self.blocks[index / LANES]).iter().map(move |lanes| lanes.0[index % LANES]);
        (0..self.examples).flat_map(row).collect()
    }
}
