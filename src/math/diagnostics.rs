//! Convergence diagnostics for Markov chains, after Vehtari et al. (2021).
//!
//! Every function takes chains of equal length, and returns finite numbers.

use multiversion::multiversion;

use super::normal;

/// The R-hat of chains that cannot be compared: too short, not finite, or each stuck in its place.
const UNMIXED_RHAT: f64 = 1e3;

/// The fewest draws that give each half of a chain a variance.
const MIN_DRAWS: usize = 4;

/// Rank-normalised split R-hat (the larger of bulk and folded), and the bulk effective sample size.
pub(crate) fn rhat_and_bulk_ess(chains: &[&[f64]]) -> (f64, f64) {
    let Some(halves) = Halves::of(chains) else { return (UNMIXED_RHAT, 1.0) };
    if is_constant(&halves.draws) {
        return (1.0, (chains.len() * chains[0].len()) as f64);
    }
    let mut sorted: Vec<(f64, usize)> = halves.draws.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let count = sorted.len();
    let lower_scores: Vec<f64> =
        (0..count / 2).map(|rank| normal_score(rank as f64, count)).collect();
    let bulk = Halves { draws: normal_scores(&sorted, &lower_scores), ..halves };

    let median = sorted[count / 2 - 1].0.midpoint(sorted[count / 2].0);
    sorted.iter_mut().for_each(|(value, _)| *value = (*value - median).abs());
    // Folding leaves two sorted runs, which the stable sort merges in linear time.
    sorted[..count / 2].reverse();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let folded = Halves { draws: normal_scores(&sorted, &lower_scores), ..halves };

    (bulk.rhat().max(folded.rhat()), bulk.ess())
}

/// The Monte Carlo standard error of the mean of all draws; `f64::MAX` if it cannot be judged.
pub(crate) fn mcse_mean(chains: &[&[f64]]) -> f64 {
    let Some(mut halves) = Halves::of(chains) else { return f64::MAX };
    let mut draws = chains.concat();
    if is_constant(&draws) {
        return 0.0;
    }
    // Squares of tiny probabilities would underflow.
    let scale = draws.iter().fold(0.0, |largest, draw| draw.abs().max(largest));
    draws.iter_mut().chain(&mut halves.draws).for_each(|draw| *draw /= scale);
    scale * (variance(&draws) / halves.ess()).sqrt()
}

/// The first and last halves of every chain, end to end.
struct Halves {
    draws: Vec<f64>,
    length: usize,
}

impl Halves {
    fn of(chains: &[&[f64]]) -> Option<Self> {
        let full = chains.first()?.len();
        let usable =
            |chain: &&[f64]| chain.len() == full && chain.iter().all(|draw| draw.is_finite());
        (full >= MIN_DRAWS && chains.iter().all(usable)).then(|| {
            let length = full / 2;
            let halves =
                chains.iter().flat_map(|chain| [&chain[..length], &chain[full - length..]]);
            Self { draws: halves.collect::<Vec<_>>().concat(), length }
        })
    }

    /// The mean variance within halves, and the estimate of the variance of the target.
    fn variances(&self) -> (f64, f64) {
        let (means, variances): (Vec<f64>, Vec<f64>) =
            self.draws.chunks(self.length).map(|half| (mean(half), variance(half))).unzip();
        let within = mean(&variances);
        (within, within * (1.0 - 1.0 / self.length as f64) + variance(&means))
    }

    fn rhat(&self) -> f64 {
        if is_constant(&self.draws) {
            return 1.0;
        }
        let (within, pooled) = self.variances();
        (pooled / within).sqrt().min(UNMIXED_RHAT)
    }

    /// The effective sample size, by Geyer's initial monotone sequence.
    fn ess(mut self) -> f64 {
        let count = self.draws.len() as f64;
        if is_constant(&self.draws) {
            return count;
        }
        if self.draws.chunks(self.length).all(is_constant) {
            return 1.0;
        }
        let (within, pooled) = self.variances();
        for half in self.draws.chunks_mut(self.length) {
            let centre = mean(half);
            half.iter_mut().for_each(|draw| *draw -= centre);
        }
        let correlation = |lag: usize| {
            let halves = self.draws.chunks(self.length);
            let products: f64 = halves.map(|half| dot(&half[lag..], half)).sum();
            1.0 - (within - products / count) / pooled
        };

        let (mut lag, mut even, mut odd) = (0, 1.0, correlation(1));
        let (mut sum, mut smallest_pair) = (0.0, f64::INFINITY);
        while lag + 4 < self.length && even + odd > 0.0 {
            smallest_pair = smallest_pair.min(even + odd);
            sum += smallest_pair;
            lag += 2;
            (even, odd) = (correlation(lag), correlation(lag + 1));
        }
        let last = if even + odd >= 0.0 { even } else { even.max(0.0) };
        count / (2.0 * sum + last - 1.0).max(1.0 / count.log10())
    }
}

/// Blom's score for a rank that counts from 0.
fn normal_score(rank: f64, count: usize) -> f64 {
    normal::quantile((rank + 0.625) / (count as f64 + 0.25))
}

/// Each draw's normal score, in its original place. Ties share their mean rank.
fn normal_scores(sorted: &[(f64, usize)], lower_scores: &[f64]) -> Vec<f64> {
    let count = sorted.len();
    let mut scores = vec![0.0; count];
    let mut rank = 0;
    for ties in sorted.chunk_by(|a, b| a.0 == b.0) {
        let score = match ties.len() {
            1 if rank < count / 2 => lower_scores[rank],
            1 => -lower_scores[count - 1 - rank],
            tied => normal_score(rank as f64 + 0.5 * (tied - 1) as f64, count),
        };
        ties.iter().for_each(|&(_, place)| scores[place] = score);
        rank += ties.len();
    }
    scores
}

fn is_constant(draws: &[f64]) -> bool {
    draws.iter().all(|&draw| draw == draws[0])
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() - 1) as f64
}

/// The dot product of `short` with the start of `long`.
#[multiversion(targets("x86_64+avx2"))]
fn dot(short: &[f64], long: &[f64]) -> f64 {
    let (left, left_rest) = short.as_chunks::<16>();
    let (right, right_rest) = long[..short.len()].as_chunks::<16>();
    let mut sums = [0.0; 16];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..16 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum::<f64>() + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;
    use serde_json::{Value, from_value};

    use super::*;

    #[test]
    fn diagnostics_equal_those_of_arviz() {
        let cases: Vec<Value> =
            serde_json::from_str(include_str!("../../tests/data/chains.json")).unwrap();
        assert!(!cases.is_empty());
        for case in cases {
            let chains: Vec<Vec<f64>> = from_value(case["chains"].clone()).unwrap();
            let chains: Vec<&[f64]> = chains.iter().map(Vec::as_slice).collect();
            let (rhat, ess) = rhat_and_bulk_ess(&chains);
            for (name, found) in [("rhat", rhat), ("ess", ess), ("mcse", mcse_mean(&chains))] {
                // ArviZ gives no R-hat for one chain.
                let Some(expected) = case[name].as_f64() else { continue };
                assert!((found / expected - 1.0).abs() < 1e-9, "{name} of {}", case["name"]);
            }
        }
    }

    #[test]
    fn a_constant_has_converged() {
        let chains: [&[f64]; 2] = [&[0.1; 9]; 2];
        assert_eq!(rhat_and_bulk_ess(&chains), (1.0, 18.0));
        assert_eq!(mcse_mean(&chains), 0.0);
    }

    #[test]
    fn stuck_short_or_broken_chains_have_not_converged() {
        let cases: [&[&[f64]]; 5] = [
            &[&[0.1; 50], &[0.7; 50]],
            &[&[1.0, 2.0, 3.0]],
            &[&[1.0, 2.0, f64::NAN, 4.0]],
            &[&[]],
            &[],
        ];
        for chains in cases {
            assert_eq!(rhat_and_bulk_ess(chains), (UNMIXED_RHAT, 1.0));
            assert!((0.1..=f64::MAX).contains(&mcse_mean(chains)));
        }
    }

    #[test]
    fn one_drifting_chain_has_not_converged() {
        let chain: Vec<f64> = (0..100).map(f64::from).collect();
        assert!(rhat_and_bulk_ess(&[&chain]).0 > 1.5);
    }

    #[test]
    fn the_standard_error_scales_with_the_draws() {
        let chain = [1.0, 4.0, 2.0, 8.0, 5.0, 7.0, 3.0, 6.0];
        let tiny = chain.map(|draw| draw * 1e-200);
        assert_relative_eq!(1e200 * mcse_mean(&[&tiny]), mcse_mean(&[&chain]), epsilon = 1e-12);
    }
}
