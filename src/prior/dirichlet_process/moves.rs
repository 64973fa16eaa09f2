//! Moves of atoms and weights with the allocations integrated out.
//!
//! Most genes say little about their atom, so these moves go much further than any that holds
//! the allocations fixed.

use super::mixture::Mixture;
use super::sticks::{Atom, ln_weight_prior};
use crate::evidence::GeneLikelihood;
use crate::math::log_space::logistic;
use crate::math::normal;
use crate::prior::Chain;
use crate::prior::normal::Normal;

/// The most atoms moved in one sweep.
const MAX_MOVED: usize = 20;

/// Step sizes for an atom's level, one for each decade of its weight.
#[derive(Debug, Clone)]
pub(super) struct Moves {
    ln_step: [f64; 8],
}

impl Default for Moves {
    fn default() -> Self {
        Self { ln_step: [-2.5, -1.5, -1.0, -0.5, 0.0, 0.0, 0.0, 0.0] }
    }
}

/// What the moves of one sweep share.
struct Sweep<'a> {
    atoms: &'a mut [Atom],
    mixture: &'a mut Mixture,
    data: &'a GeneLikelihood<'a>,
    chain: &'a mut Chain,
    base: Normal,
    concentration: f64,
    /// Lighter atoms are nearly always empty, and so freshly drawn. No move crosses this weight,
    /// which keeps the choice of atoms reversible.
    least_weight: f64,
}

impl Moves {
    pub(super) fn run(
        &mut self,
        atoms: &mut [Atom],
        mixture: &mut Mixture,
        (base, concentration): (Normal, f64),
        data: &GeneLikelihood<'_>,
        chain: &mut Chain,
    ) {
        let least_weight = 0.2 / data.genes().max(200) as f64;
        let mut movable: Vec<_> =
            (0..atoms.len()).filter(|&h| atoms[h].weight > least_weight).collect();
        rand::seq::SliceRandom::shuffle(&mut movable[..], chain.rng());
        movable.truncate(MAX_MOVED);
        let mut sweep = Sweep { atoms, mixture, data, chain, base, concentration, least_weight };

        for (place, &atom) in movable.iter().enumerate() {
            self.move_level(&mut sweep, atom);
            if movable.len() > 1 {
                let other = (place + 1 + sweep.chain.index(movable.len() - 1)) % movable.len();
                sweep.trade_along_ridge([atom, movable[other]]);
                sweep.share_weight([atom, movable[other]]);
            }
        }
    }

    fn move_level(&mut self, sweep: &mut Sweep<'_>, atom: usize) {
        let Atom { level, weight, .. } = sweep.atoms[atom];
        let ln_step = &mut self.ln_step[(-weight.log10() as usize).min(7)];
        let step = (*ln_step + 0.5 * sweep.chain.normal()).exp();
        let new_level = level + step * sweep.chain.normal();
        sweep.mixture.isolate(sweep.atoms, [atom; 2]);
        let accepted = sweep.try_level([atom; 2], new_level, 0.0);
        if sweep.chain.is_warming_up() {
            *ln_step += 0.15 * (f64::from(accepted) - 0.4);
        }
    }
}

impl Sweep<'_> {
    /// Decides on a new level for the first of an isolated pair, whose weights are already set.
    fn try_level(&mut self, pair: [usize; 2], level: f64, ln_weight_ratio: f64) -> bool {
        self.mixture.propose_level(level, self.data);
        let ln_likelihood = self.mixture.evaluate(self.atoms, pair, true);
        let ln_ratio = ln_likelihood - self.mixture.ln_likelihood()
            + ln_weight_ratio
            + self.base.ln_density(level)
            - self.base.ln_density(self.atoms[pair[0]].level);
        let accepted = self.chain.accepts(ln_ratio);
        if accepted {
            self.atoms[pair[0]].level = level;
            self.mixture.adopt(self.atoms, pair, true, ln_likelihood);
        }
        accepted
    }

    /// Moves the first atom's level, trading weight with the second to keep the mean probability.
    fn trade_along_ridge(&mut self, pair: [usize; 2]) {
        let [mover, partner] = pair.map(|atom| self.atoms[atom]);
        let step = 0.1 * 10_f64.powf(self.chain.uniform());
        let level = mover.level + step * self.chain.normal();
        let gap = |level| normal::cdf(level) - normal::cdf(partner.level);
        let weight = mover.weight * gap(mover.level) / gap(level);
        let partner_weight = partner.weight + mover.weight - weight;
        if !(weight > self.least_weight && partner_weight > self.least_weight) {
            return;
        }
        self.mixture.isolate(self.atoms, pair);
        // The move scales the mover's weight, so the density wanted is in its log alone.
        let before = ln_weight_prior(self.atoms, &pair, self.concentration) - partner.weight.ln();
        (self.atoms[pair[0]].weight, self.atoms[pair[1]].weight) = (weight, partner_weight);
        let after = ln_weight_prior(self.atoms, &pair, self.concentration) - partner_weight.ln();
        if !self.try_level(pair, level, after - before) {
            (self.atoms[pair[0]], self.atoms[pair[1]]) = (mover, partner);
        }
    }

    /// Redivides two atoms' total weight.
    fn share_weight(&mut self, pair: [usize; 2]) {
        let Self { atoms, mixture, concentration, least_weight, .. } = self;
        let [first, second] = pair.map(|atom| atoms[atom].weight);
        let divide = |atoms: &mut [Atom], ln_odds: f64| {
            atoms[pair[0]].weight = (first + second) * logistic(ln_odds);
            atoms[pair[1]].weight = (first + second) * logistic(-ln_odds);
        };
        mixture.isolate(atoms, pair);
        let here = mixture.ln_likelihood() + ln_weight_prior(atoms, &pair, *concentration);
        let (ln_odds, there) =
            self.chain.slice_from(((first / second).ln(), here), 6.0, 1, |ln_odds| {
                divide(atoms, ln_odds);
                if pair.iter().any(|&atom| atoms[atom].weight <= *least_weight) {
                    return f64::NEG_INFINITY;
                }
                mixture.evaluate(atoms, pair, false) + ln_weight_prior(atoms, &pair, *concentration)
            });
        divide(atoms, ln_odds);
        mixture.adopt(atoms, pair, false, there - ln_weight_prior(atoms, &pair, *concentration));
    }
}
