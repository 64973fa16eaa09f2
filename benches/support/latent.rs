//! Kaplan's latent-variable sampler for the DP prior with one categorical covariate.
//!
//! It is the yardstick for speed, and an independent check on the posterior. Unlike the paper's
//! order, Z is drawn straight after Y, since Y is drawn with Z integrated out.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::{Exp1, Gamma, StandardNormal};

const ATOMS: usize = 20;

pub struct Marker {
    pub gene: usize,
    /// 0 is the reference class.
    pub class: usize,
    pub bayes_factor: f64,
}

pub struct LatentSampler {
    bayes_factors: Vec<f64>,
    /// The markers of each gene and class.
    runs: Vec<(usize, std::ops::Range<usize>)>,
    /// For each gene and class, the number of markers and the sum of their Z.
    cells: Vec<(f64, f64)>,
    atom_of_gene: Vec<usize>,
    atoms: [f64; ATOMS],
    ln_weights: [f64; ATOMS],
    pub concentration: f64,
    /// One a class, with the first held at 0.
    pub coefficients: Vec<f64>,
    /// Each marker's probability of association in the latest sweep.
    pub probabilities: Vec<f64>,
    rng: Xoshiro256PlusPlus,
}

/// A standard normal draw above `bound`; in the tail by Robert's (1995) exponential envelope.
#[inline(always)]
fn normal_above(bound: f64, rng: &mut impl Rng) -> f64 {
    loop {
        if bound < 0.4 {
            let x: f64 = rng.sample(StandardNormal);
            if x > bound {
                return x;
            }
        } else {
            let rate = 0.5 * (bound + (bound * bound + 4.0).sqrt());
            let x = bound + rng.sample::<f64, _>(Exp1) / rate;
            if rng.sample::<f64, _>(Exp1) > 0.5 * (x - rate).powi(2) {
                return x;
            }
        }
    }
}

impl LatentSampler {
    /// `markers` must be sorted by gene, then class.
    pub fn new(markers: Vec<Marker>, start_level: f64, seed: u64) -> Self {
        let genes = markers.iter().map(|marker| marker.gene + 1).max().unwrap();
        let classes = markers.iter().map(|marker| marker.class + 1).max().unwrap();
        let (cell, mut end) = (|marker: &Marker| marker.gene * classes + marker.class, 0);
        assert!(markers.is_sorted_by_key(cell));
        let run = |members: &[Marker]| {
            end += members.len();
            (cell(&members[0]), end - members.len()..end)
        };
        Self {
            runs: markers.chunk_by(|a, b| cell(a) == cell(b)).map(run).collect(),
            cells: vec![(0.0, 0.0); genes * classes],
            atom_of_gene: vec![0; genes],
            atoms: [start_level; ATOMS],
            ln_weights: [0.0; ATOMS],
            concentration: 1.0,
            coefficients: vec![0.0; classes],
            probabilities: vec![0.0; markers.len()],
            bayes_factors: markers.iter().map(|marker| marker.bayes_factor).collect(),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    pub fn sweep(&mut self) {
        self.draw_latent_variables();
        let totals = self.allocate_genes();
        self.draw_sticks(totals.map(|total| total.0));
        self.atoms = totals.map(|(_, markers, sum)| self.conjugate_draw(markers, sum));
        let classes = self.coefficients.len();
        for class in 1..classes {
            let cells = self.cells.iter().skip(class).step_by(classes).zip(&self.atom_of_gene);
            let (markers, sum) = cells.fold((0.0, 0.0), |(markers, sum), (cell, &atom)| {
                (markers + cell.0, sum + cell.1 - cell.0 * self.atoms[atom])
            });
            self.coefficients[class] = self.conjugate_draw(markers, sum);
        }
    }

    /// A mean with a standard normal prior, given unit-variance observations.
    fn conjugate_draw(&mut self, count: f64, sum: f64) -> f64 {
        sum / (1.0 + count) + self.rng.sample::<f64, _>(StandardNormal) / (1.0 + count).sqrt()
    }

    fn draw_latent_variables(&mut self) {
        let classes = self.coefficients.len();
        let prior = |eta: f64| (eta, 0.5 * libm::erfc(-eta / std::f64::consts::SQRT_2));
        let priors: Vec<_> = self
            .atoms
            .iter()
            .flat_map(|atom| self.coefficients.iter().map(move |beta| prior(atom + beta)))
            .collect();
        // A local generator and running sum stay in registers.
        let (mut rng, mut probabilities) = (self.rng.clone(), self.probabilities.iter_mut());
        for (cell, run) in &self.runs {
            let (eta, prior) = priors[self.atom_of_gene[cell / classes] * classes + cell % classes];
            let mut sum = 0.0;
            for (factor, probability) in
                self.bayes_factors[run.clone()].iter().zip(&mut probabilities)
            {
                *probability = prior * factor / (prior * factor + 1.0 - prior);
                sum += if rng.random::<f64>() < *probability {
                    normal_above(-eta, &mut rng)
                } else {
                    -normal_above(eta, &mut rng)
                };
            }
            self.cells[*cell] = (run.len() as f64, run.len() as f64 * eta + sum);
        }
        self.rng = rng;
    }

    /// Gives each atom's genes, markers and sum of Z − x·β.
    fn allocate_genes(&mut self) -> [(f64, f64, f64); ATOMS] {
        let mut totals = [(0.0, 0.0, 0.0); ATOMS];
        for (cells, atom) in self.cells.chunks(self.coefficients.len()).zip(&mut self.atom_of_gene)
        {
            let (markers, sum) = (cells.iter().zip(&self.coefficients))
                .fold((0.0, 0.0), |(markers, sum), (cell, beta)| {
                    (markers + cell.0, sum + cell.1 - cell.0 * beta)
                });
            let ln_odds: [f64; ATOMS] = std::array::from_fn(|h| {
                self.ln_weights[h] + self.atoms[h] * (sum - 0.5 * markers * self.atoms[h])
            });
            let top = ln_odds.into_iter().fold(f64::MIN, f64::max);
            let odds = ln_odds
                .map(|ln_odds| if ln_odds > top - 30.0 { (ln_odds - top).exp() } else { 0.0 });
            let mut left = self.rng.random::<f64>() * odds.iter().sum::<f64>();
            let passed = odds[..ATOMS - 1].iter().take_while(|&odds| {
                left -= odds;
                left > 0.0
            });
            *atom = passed.count();
            let total = &mut totals[*atom];
            *total = (total.0 + 1.0, total.1 + markers, total.2 + sum);
        }
        totals
    }

    fn draw_sticks(&mut self, genes: [f64; ATOMS]) {
        let mut ln_gamma = |shape: f64| {
            let boosted: f64 = self.rng.sample(Gamma::new(shape + 1.0, 1.0).unwrap());
            boosted.ln() - self.rng.sample::<f64, _>(Exp1) / shape
        };
        let mut ln_left = 0.0;
        for h in 0..ATOMS - 1 {
            let own = ln_gamma(1.0 + genes[h]);
            let rest = ln_gamma(self.concentration + genes[h + 1..].iter().sum::<f64>());
            let both = own.max(rest) + (-(own - rest).abs()).exp().ln_1p();
            self.ln_weights[h] = ln_left + own - both;
            ln_left += rest - both;
        }
        self.ln_weights[ATOMS - 1] = ln_left;
        self.concentration = ln_gamma(1.1 + (ATOMS - 1) as f64).exp() / (1.0 / 1.1 - ln_left);
    }
}
