//! The likelihood with allocations integrated out: Π_g Σ_h ω_h L_g(θ_h).

use multiversion::multiversion;
use rand::RngExt;

use super::sticks::Atom;
use crate::evidence::{GeneLikelihood, Levels};
use crate::math::exp::exp_saturating;
use crate::math::lanes::{larger, smaller};
use crate::prior::Chain;

/// An empty atom that expects fewer genes than this is left out. Whatever the data, a cluster's
/// weight falls so low with about this posterior probability.
const NEGLIGIBLE_GENES: f64 = 1e-3;

/// Genes handled at a time.
const BLOCK: usize = 128;

/// Each gene's likelihood at each atom in use, relative to the best atom when last loaded.
#[derive(Debug, Clone, Default)]
pub(super) struct Mixture {
    in_use: Vec<usize>,
    /// One column an atom.
    columns: Vec<Vec<f64>>,
    ln_scale: Vec<f64>,
    /// Each gene's weighted sum over atoms.
    sums: Vec<f64>,
    ln_likelihood: f64,
    /// The sums without the two atoms that are being moved.
    others: Vec<f64>,
    candidate: Vec<f64>,
}

impl Mixture {
    pub(super) fn load(&mut self, atoms: &[Atom], data: &GeneLikelihood<'_>) {
        let genes = data.genes();
        let counts = |atom: &Atom| atom.genes > 0 || atom.weight * genes as f64 > NEGLIGIBLE_GENES;
        self.in_use = (0..atoms.len()).filter(|&atom| counts(&atoms[atom])).collect();
        self.columns.resize(atoms.len(), Vec::new());
        self.ln_scale.clear();
        self.ln_scale.resize(genes, f64::NEG_INFINITY);
        for &atom in &self.in_use {
            data.of_each_gene(Levels::Shared(atoms[atom].level), &mut self.columns[atom]);
            raise_to(&mut self.ln_scale, &self.columns[atom]);
        }
        self.sums.clear();
        self.sums.resize(genes, 0.0);
        for &atom in &self.in_use {
            exponentiate(&mut self.columns[atom], &self.ln_scale);
            add_scaled(&mut self.sums, atoms[atom].weight, &self.columns[atom]);
        }
        self.others.resize(genes, 0.0);
        self.ln_likelihood = sum_of_logs(&self.sums, [(0.0, &self.sums), (0.0, &self.sums)]);
    }

    pub(super) fn ln_likelihood(&self) -> f64 {
        self.ln_likelihood
    }

    /// Takes two atoms out of the sums, ready to try new values for them. They may be the same.
    pub(super) fn isolate(&mut self, atoms: &[Atom], pair: [usize; 2]) {
        let weights = weights_of(atoms, pair);
        for (block, others) in self.others.chunks_mut(BLOCK).enumerate() {
            let genes = block * BLOCK..block * BLOCK + others.len();
            let column = |atom: usize| &self.columns[atom][genes.clone()];
            let parts = [(weights[0], column(pair[0])), (weights[1], column(pair[1]))];
            if !subtract(others, &self.sums[genes.clone()], parts) {
                others.fill(0.0);
                for &atom in self.in_use.iter().filter(|atom| !pair.contains(atom)) {
                    add_scaled(others, atoms[atom].weight, column(atom));
                }
            }
        }
    }

    /// Prepares the column of a new level for the first of the isolated pair.
    pub(super) fn propose_level(&mut self, level: f64, data: &GeneLikelihood<'_>) {
        data.of_each_gene(Levels::Shared(level), &mut self.candidate);
        exponentiate(&mut self.candidate, &self.ln_scale);
    }

    /// The log likelihood with the isolated pair at their weights in `atoms`, and the first at the
    /// proposed level if `moved`.
    pub(super) fn evaluate(&self, atoms: &[Atom], pair: [usize; 2], moved: bool) -> f64 {
        let weights = weights_of(atoms, pair);
        let first = if moved { &self.candidate } else { &self.columns[pair[0]] };
        sum_of_logs(&self.others, [(weights[0], first), (weights[1], &self.columns[pair[1]])])
    }

    /// Adopts the values for which [`evaluate`](Self::evaluate) gave `ln_likelihood`.
    pub(super) fn adopt(
        &mut self,
        atoms: &[Atom],
        pair: [usize; 2],
        moved: bool,
        ln_likelihood: f64,
    ) {
        if moved {
            std::mem::swap(&mut self.candidate, &mut self.columns[pair[0]]);
        }
        std::mem::swap(&mut self.sums, &mut self.others);
        for (atom, weight) in pair.into_iter().zip(weights_of(atoms, pair)) {
            add_scaled(&mut self.sums, weight, &self.columns[atom]);
        }
        self.ln_likelihood = ln_likelihood;
    }

    /// Draws each gene's atom, recording its level and the atoms' counts.
    pub(super) fn allocate(&mut self, atoms: &mut [Atom], levels: &mut [f64], chain: &mut Chain) {
        // With the heaviest atom first, rounding can only ever favour an atom that matters.
        self.in_use.sort_by(|&a, &b| atoms[b].weight.total_cmp(&atoms[a].weight));
        atoms.iter_mut().for_each(|atom| atom.genes = 0);
        let (mut uniforms, mut remaining) = ([0_u32; BLOCK], [0.0; BLOCK]);
        for (block, levels) in levels.chunks_mut(BLOCK).enumerate() {
            let genes = block * BLOCK..block * BLOCK + levels.len();
            chain.rng().fill(&mut uniforms[..levels.len()]);
            for ((left, &uniform), sum) in
                remaining.iter_mut().zip(&uniforms).zip(&self.sums[genes.clone()])
            {
                *left = (f64::from(uniform) + 0.5) * 2_f64.powi(-32) * sum;
            }
            let mut chosen = [self.in_use[0] as u64; BLOCK];
            for &atom in &self.in_use[1..] {
                let column = &self.columns[atom][genes.clone()];
                claim(&mut remaining, &mut chosen, atom as u64, atoms[atom].weight, column);
            }
            for (level, &atom) in levels.iter_mut().zip(&chosen) {
                *level = atoms[atom as usize].level;
                atoms[atom as usize].genes += 1;
            }
        }
    }
}

/// The pair's weights, counting an atom once.
fn weights_of(atoms: &[Atom], [first, second]: [usize; 2]) -> [f64; 2] {
    [atoms[first].weight, if first == second { 0.0 } else { atoms[second].weight }]
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn raise_to(highest: &mut [f64], values: &[f64]) {
    highest.iter_mut().zip(values).for_each(|(highest, &value)| *highest = larger(value, *highest));
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn exponentiate(values: &mut [f64], ln_scale: &[f64]) {
    for (value, ln_scale) in values.iter_mut().zip(ln_scale) {
        *value = exp_saturating(*value - ln_scale);
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn add_scaled(sums: &mut [f64], weight: f64, column: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(column) {
        *sum = value.mul_add(weight, *sum);
    }
}

/// Takes two weighted columns from `sums`. Returns false if too many digits cancelled.
#[multiversion(targets("x86_64+avx2+fma"))]
fn subtract(rest: &mut [f64], sums: &[f64], [(a, first), (b, second)]: [(f64, &[f64]); 2]) -> bool {
    let mut accurate = true;
    for (((rest, &sum), x), y) in rest.iter_mut().zip(sums).zip(first).zip(second) {
        *rest = y.mul_add(-b, x.mul_add(-a, sum));
        accurate &= *rest > 1e-7 * sum;
    }
    accurate
}

/// Gives `atom` the genes whose remaining uniform mass runs out in its share.
#[multiversion(targets("x86_64+avx2+fma"))]
fn claim(remaining: &mut [f64], chosen: &mut [u64], atom: u64, weight: f64, column: &[f64]) {
    for ((left, chosen), value) in remaining.iter_mut().zip(chosen).zip(column) {
        let after = value.mul_add(-weight, *left);
        *chosen = if (*left >= 0.0) & (after < 0.0) { atom } else { *chosen };
        *left = after;
    }
}

/// Σ ln(rest + a·x + b·y), as a running product whose exponents are set aside at each step.
#[multiversion(targets("x86_64+avx2+fma"))]
fn sum_of_logs(rest: &[f64], [(a, first), (b, second)]: [(f64, &[f64]); 2]) -> f64 {
    const WIDTH: usize = 16;
    const FRACTION: u64 = (1 << 52) - 1;
    let (mut products, mut exponents) = ([1.0_f64; WIDTH], [0_u64; WIDTH]);
    let mut least = [1.0_f64; WIDTH];
    let mut multiply = |lane: usize, rest: f64, x: f64, y: f64| {
        let sum = y.mul_add(b, x.mul_add(a, rest));
        let bits = (products[lane] * sum).to_bits();
        least[lane] = smaller(least[lane], sum);
        exponents[lane] += bits >> 52;
        products[lane] = f64::from_bits(bits & FRACTION | 1_f64.to_bits());
    };
    let [(rs, r_tail), (xs, x_tail), (ys, y_tail)] =
        [rest, first, second].map(<[f64]>::as_chunks::<WIDTH>);
    for ((r, x), y) in rs.iter().zip(xs).zip(ys) {
        for lane in 0..WIDTH {
            multiply(lane, r[lane], x[lane], y[lane]);
        }
    }
    for ((&r, &x), &y) in r_tail.iter().zip(x_tail).zip(y_tail) {
        multiply(0, r, x, y);
    }
    if least.iter().any(|&least| least < f64::MIN_POSITIVE) {
        return f64::NEG_INFINITY;
    }
    let exponent = exponents.iter().sum::<u64>() as f64 - 1023.0 * rest.len() as f64;
    products.iter().product::<f64>().ln() + exponent * std::f64::consts::LN_2
}
