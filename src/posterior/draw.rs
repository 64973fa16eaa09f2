use crate::evidence::Layout;
use crate::math::lanes::{self, LANES, normal_cdf, smaller};

/// Draws summed at a time.
pub(super) const TILE: usize = 64;

/// One value for each of a tile of draws.
pub(super) type Tile<T = f32> = [T; TILE];

#[inline(always)]
pub(super) fn total(values: &Tile) -> f64 {
    let mut lanes = [0.0; LANES];
    for chunk in values.as_chunks::<LANES>().0 {
        (0..LANES).for_each(|lane| lanes[lane] += chunk[lane]);
    }
    lanes::across(lanes).into()
}

/// One draw of the model's parameters.
#[derive(Debug)]
pub(crate) struct Draw {
    /// One a gene, or one for all.
    pub levels: Vec<f32>,
    pub coefficients: Vec<f64>,
}

impl Draw {
    #[inline(always)]
    pub(super) fn level(&self, gene: usize) -> f32 {
        self.levels[smaller(gene, self.levels.len() - 1)]
    }

    /// The probability, given this draw, that the marker in `slot` is associated.
    pub(crate) fn probability(&self, layout: &Layout, slot: usize) -> f64 {
        let (run, gene) = layout.locate(slot);
        let offset = layout.offset(run, slot, &self.coefficients);
        let (prior, rest) = normal_cdf(self.level(gene) + offset as f32);
        let support = f64::from(prior) * f64::from(layout.factors.plain[slot]);
        support / (support + f64::from(rest))
    }
}
