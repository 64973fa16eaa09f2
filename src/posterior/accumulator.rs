//! Running sums for every marker and gene, so that no draw needs to be kept.

use rayon::prelude::*;

use crate::evidence::{Evidence, LN_BF_LIMIT, Layout};
use crate::math::normal;
use crate::posterior::draw::TILE;
use crate::posterior::histogram::Histogram;
use crate::posterior::tile::{Batch, GeneSums, MarkerSums};
use crate::posterior::{Draw, Estimate, GeneSummary};

#[derive(Debug)]
pub(crate) struct Accumulator<'a> {
    layout: &'a Layout,
    draws: usize,
    /// In slot order.
    markers: Vec<MarkerSums>,
    genes: Vec<GeneSums>,
}

impl<'a> Accumulator<'a> {
    pub(crate) fn new(layout: &'a Layout, evidence: &Evidence) -> Self {
        let empty = GeneSums {
            probability: 0.0,
            holds_association: 0.0,
            excess_evidence: 0.0,
            levels: Histogram::EMPTY,
        };
        let mut genes = vec![empty; layout.genes()];
        for (marker, &ln_bf) in evidence.ln_bayes_factors().iter().enumerate() {
            if ln_bf > LN_BF_LIMIT {
                let excess = evidence.weight(marker) * (ln_bf - LN_BF_LIMIT);
                genes[evidence.gene_of(marker)].excess_evidence += excess;
            }
        }
        Self { layout, draws: 0, markers: vec![MarkerSums::default(); layout.markers()], genes }
    }

    /// Adds `draws`, and returns each one's mean prior probability over the markers.
    pub(crate) fn add(&mut self, draws: &[Draw]) -> Vec<f64> {
        let (layout, mut mean_priors) = (self.layout, Vec::new());
        for draws in draws.chunks(TILE) {
            let priors = Batch::new(layout, draws).add_genes(0, &mut self.genes, &mut self.markers);
            mean_priors
                .extend(priors[..draws.len()].iter().map(|sum| sum / layout.markers() as f64));
        }
        self.draws += draws.len();
        mean_priors
    }

    /// For each gene, the slot whose probability varies most between draws, with its variance.
    pub(crate) fn most_variable(&self) -> Vec<(usize, f64)> {
        let draws = self.draws as f64;
        let variance = |slot: usize| {
            let MarkerSums { probability, squared_probability, .. } = self.markers[slot];
            (slot, (squared_probability / draws - (probability / draws).powi(2)).max(0.0))
        };
        let of_gene = |gene| {
            self.layout.slots_of(gene..gene + 1).map(variance).max_by(|a, b| a.1.total_cmp(&b.1))
        };
        (0..self.genes.len()).into_par_iter().with_min_len(1024).filter_map(of_gene).collect()
    }

    /// Each marker's PPA and mean prior probability, in the caller's order.
    pub(crate) fn markers(&self) -> (Vec<f64>, Vec<f64>) {
        let (mut ppa, mut prior) = (vec![0.0; self.markers.len()], vec![0.0; self.markers.len()]);
        for (&marker, sums) in self.layout.marker.iter().zip(&self.markers) {
            ppa[marker as usize] = sums.probability / self.draws as f64;
            prior[marker as usize] = sums.prior / self.draws as f64;
        }
        (ppa, prior)
    }

    pub(crate) fn genes(&self, names: &[String], credible_mass: f64) -> Vec<GeneSummary> {
        let draws = self.draws as f64;
        let summary = |(gene, sums): (usize, &GeneSums)| GeneSummary {
            name: names[gene].clone(),
            markers: self.layout.slots_of(gene..gene + 1).len(),
            probability: Estimate::from_quantiles(
                sums.probability / draws,
                credible_mass,
                |share| normal::cdf(sums.levels.quantile(share)),
            ),
            holds_association: sums.holds_association / draws,
        };
        self.genes.par_iter().with_min_len(1024).enumerate().map(summary).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Labels;
    use crate::evidence::{BayesFactors, Covariates, Prepared, Weights};
    use crate::math::log_space::logistic;

    #[test]
    fn the_sums_are_those_of_the_plain_formulas() {
        let wave = |j: usize, step: f64| (j as f64 * step).fract();
        let (markers, gene) = (6000, |j: usize| j.saturating_sub(4990).isqrt());
        let ln_bf: Vec<_> = (0..markers).map(|j| 14.0 * wave(j, 0.618_034).powi(9) - 9.0).collect();
        let weights: Vec<_> = (0..markers).map(|j| 1.0 - 0.9 * wave(j, 0.414_213)).collect();
        let (factors, genes) =
            (BayesFactors::from_ln(ln_bf.clone()).unwrap(), Labels::new((0..markers).map(gene)));
        let evidence = Evidence::new(factors, genes, Weights::Given(weights.clone())).unwrap();
        let draw = |d: usize| Draw {
            levels: (0..32)
                .map(|gene| (2.0 * wave(d * 32 + gene, 0.732_051) - 4.0) as f32)
                .collect(),
            coefficients: vec![wave(d, 0.236_068)],
        };
        let draws: Vec<_> = (0..70).map(draw).collect();

        // A 0/1 covariate takes the series, and a continuous one the direct route.
        for steps in [1.0, 1e6] {
            let x: Vec<_> =
                (0..markers).map(|j| (steps * wave(j, 0.645_751)).round() / steps).collect();
            let prepared =
                Prepared::new(&evidence, &Covariates::default().with_numbers("x", &x).unwrap())
                    .unwrap();
            let mut sums = Accumulator::new(&prepared.layout, &evidence);
            let mean_priors = sums.add(&draws);

            let (mut ppa, mut holds) = (vec![0.0; markers], [0.0; 32]);
            for (draw, found) in draws.iter().zip(mean_priors) {
                let (mut none, mut mean_prior) = ([1.0; 32], 0.0);
                for j in 0..markers {
                    let prior =
                        normal::cdf(f64::from(draw.levels[gene(j)]) + x[j] * draw.coefficients[0]);
                    let probability = logistic((prior / (1.0 - prior)).ln() + ln_bf[j]);
                    ppa[j] += probability / 70.0;
                    none[gene(j)] *= (1.0 - probability).powf(weights[j]);
                    mean_prior += prior / markers as f64;
                }
                approx::assert_relative_eq!(found, mean_prior, max_relative = 1e-4);
                holds.iter_mut().zip(none).for_each(|(holds, none)| *holds += (1.0 - none) / 70.0);
            }
            approx::assert_relative_eq!(sums.markers().0[..], ppa[..], max_relative = 1e-5);
            let found: Vec<_> = sums
                .genes(evidence.genes().levels(), 0.95)
                .iter()
                .map(|gene| gene.holds_association)
                .collect();
            approx::assert_relative_eq!(found[..], holds[..], max_relative = 1e-5);
        }
    }
}
