//! The stick-breaking prior: updates that need only the number of genes on each atom.

use libm::lgamma;
use rand::RngExt;
use rand_distr::Gamma;

use crate::math::log_space::ln_add;
use crate::prior::Chain;

/// One atom. Its place in the list is its place in the stick-breaking order.
#[derive(Debug, Clone, Copy)]
pub(super) struct Atom {
    pub level: f64,
    pub weight: f64,
    pub genes: usize,
}

/// The prior on the concentration α.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Concentration {
    Gamma { shape: f64, scale: f64 },
    Fixed(f64),
}

impl Concentration {
    pub(super) fn start(self, chain: &mut Chain) -> f64 {
        match self {
            Self::Gamma { shape, scale } => shape * scale * (0.2 + chain.uniform()),
            Self::Fixed(concentration) => concentration,
        }
    }
}

/// Redraws the atoms' order and α with the weights integrated out, then the weights. Returns α.
pub(super) fn update(
    atoms: &mut [Atom],
    mut alpha: f64,
    prior: Concentration,
    chain: &mut Chain,
) -> f64 {
    for _ in 0..2 {
        swap_neighbours(atoms, alpha, chain);
        if let Concentration::Gamma { shape, scale } = prior {
            let ln_density = |ln_alpha: f64| {
                let alpha = ln_alpha.exp();
                // The floor stops a very flat prior from letting α underflow.
                if alpha < 1e-200 {
                    return f64::NEG_INFINITY;
                }
                shape * ln_alpha - alpha / scale + ln_allocation_prior(atoms, alpha)
            };
            alpha = chain.slice(alpha.ln(), 2.0, ln_density).exp();
        }
    }
    draw_weights(atoms, alpha, chain);
    alpha
}

/// ln P(allocations | α), up to a term that depends on neither α nor the atoms' order.
fn ln_allocation_prior(atoms: &[Atom], alpha: f64) -> f64 {
    let (last, sticks) = atoms.split_last().expect("there is at least one atom");
    let mut remaining = last.genes;
    let mut total = ln_last_atom(last.genes, alpha);
    for atom in sticks.iter().rev() {
        remaining += atom.genes;
        if remaining > 0 {
            total += (alpha / (alpha + remaining as f64)).ln();
        }
    }
    total - lgamma(alpha + remaining as f64)
}

/// The last atom takes whatever is left, so its factor differs from the others'.
fn ln_last_atom(genes: usize, alpha: f64) -> f64 {
    lgamma(alpha + genes as f64) - lgamma(1.0 + genes as f64)
}

/// Offers each pair of neighbours a swap, from the end, so that a cluster can climb in one pass.
fn swap_neighbours(atoms: &mut [Atom], alpha: f64, chain: &mut Chain) {
    let mut behind = 0;
    for second in (1..atoms.len()).rev() {
        let (front, back) = (atoms[second - 1].genes, atoms[second].genes);
        if front != back {
            let ln_ratio = if second + 1 == atoms.len() {
                ln_last_atom(front, alpha) - ln_last_atom(back, alpha)
            } else {
                ((alpha + (behind + back) as f64) / (alpha + (behind + front) as f64)).ln()
            };
            if chain.accepts(ln_ratio) {
                atoms.swap(second - 1, second);
            }
        }
        behind += atoms[second].genes;
    }
}

/// Each stick is Beta(1 + own genes, α + later genes), drawn in log space: with a small α a plain
/// Beta draw rounds to 1.
fn draw_weights(atoms: &mut [Atom], alpha: f64, chain: &mut Chain) {
    let mut later: usize = atoms.iter().map(|atom| atom.genes).sum();
    let (last, sticks) = atoms.split_last_mut().expect("there is at least one atom");
    let mut ln_left = 0.0;
    for atom in sticks {
        later -= atom.genes;
        let own = ln_gamma_draw(1.0 + atom.genes as f64, chain);
        let rest = ln_gamma_draw(alpha + later as f64, chain);
        let both = ln_add(own, rest);
        atom.weight = (ln_left + own - both).exp();
        ln_left += rest - both;
    }
    last.weight = ln_left.exp();
}

fn ln_gamma_draw(shape: f64, chain: &mut Chain) -> f64 {
    let boosted = Gamma::new(shape + 1.0, 1.0).expect("the shape is positive");
    chain.rng().sample::<f64, _>(boosted).ln() - chain.exponential() / shape
}

/// The weights' log prior density, in the logs of those of `changed`, as far as it depends on how
/// those atoms share their total weight.
pub(super) fn ln_weight_prior(atoms: &[Atom], changed: &[usize], alpha: f64) -> f64 {
    let first = changed.iter().copied().min().unwrap_or(0);
    let last = changed.iter().copied().max().unwrap_or(0);
    let mut total: f64 = changed.iter().map(|&atom| atoms[atom].weight.ln()).sum();
    let mut left: f64 = atoms[last + 1..].iter().map(|atom| atom.weight).sum();
    for place in (first + 1..=last).rev() {
        left += atoms[place].weight;
        total += left.ln() * if place + 1 == atoms.len() { alpha - 1.0 } else { -1.0 };
    }
    total
}
