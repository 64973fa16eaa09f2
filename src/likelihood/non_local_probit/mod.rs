mod direct;
mod lattice;
mod ridge;
mod table;

use std::collections::HashMap;

use rayon::prelude::*;

use self::table::Table;
use super::{InverseMoment, MarginalLikelihood};
use crate::data::{Counts, TemperedCounts};
use crate::error::Result;

/// The non-local alternative for counts, from equation 2 of Kaplan et al.
///
/// Controls have the rate Φ(α₀ − α₁) and cases Φ(α₀ + α₁), where α₀ is standard normal and α₁ has
/// an [`InverseMoment`] prior. Both are integrated out by deterministic quadrature, to within
/// 1e-6 + 1e-9 · |value| for up to 1,000,000 people a group.
/// [`ln_marginals`](MarginalLikelihood::ln_marginals) computes equal tables once.
///
/// ```
/// use bayes_gwas::{Counts, MarginalLikelihood, NonLocalProbit, Null};
///
/// let alternative = NonLocalProbit::new(0.1, 2.0, 1.0)?;
/// let ln_bayes_factor = |table| alternative.ln_marginal(&table) - Null.ln_marginal(&table);
/// assert!(ln_bayes_factor(Counts::new(60, 232, 3, 254)?) > 35.0);
/// assert!(ln_bayes_factor(Counts::new(600, 2000, 600, 2000)?) < -15.0);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct NonLocalProbit {
    prior: InverseMoment,
}

impl NonLocalProbit {
    /// The alternative whose prior has the scale `tau`, in squared probits.
    ///
    /// # Errors
    /// As [`InverseMoment::new`].
    pub fn new(tau: f64, nu: f64, k: f64) -> Result<Self> {
        Ok(Self { prior: InverseMoment::new(tau, nu, k)? })
    }

    /// The prior of the effect α₁.
    pub fn prior(&self) -> InverseMoment {
        self.prior
    }

    fn each_distinct(&self, tables: impl Iterator<Item = TemperedCounts>) -> Vec<f64> {
        let mut distinct = Vec::new();
        let mut seen = HashMap::new();
        let place = |table: TemperedCounts| {
            *seen.entry((table.counts(), table.inflation().to_bits())).or_insert_with(|| {
                distinct.push(table);
                distinct.len() - 1
            })
        };
        let places: Vec<usize> = tables.map(place).collect();
        let values: Vec<f64> = distinct.par_iter().map(|table| self.ln_marginal(table)).collect();
        places.into_iter().map(|place| values[place]).collect()
    }
}

impl MarginalLikelihood<TemperedCounts> for NonLocalProbit {
    fn ln_marginal(&self, counts: &TemperedCounts) -> f64 {
        let (table, prior) = (Table::new(counts.cells()), self.prior.ln_size());
        let ln_integral = ridge::ln_integral(&table, &prior)
            .unwrap_or_else(|| direct::ln_integral(&table, &prior));
        counts.ln_coefficients() + ln_integral
    }

    fn ln_marginals(&self, tables: &[TemperedCounts]) -> Vec<f64> {
        self.each_distinct(tables.iter().copied())
    }
}

impl MarginalLikelihood<Counts> for NonLocalProbit {
    fn ln_marginal(&self, table: &Counts) -> f64 {
        self.ln_marginal(&TemperedCounts::from(*table))
    }

    fn ln_marginals(&self, tables: &[Counts]) -> Vec<f64> {
        self.each_distinct(tables.iter().map(|&table| table.into()))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_lattice_agrees_with_nested_quadrature() {
        let cases = std::env::var("PROPTEST_CASES").map_or(300, |cases| cases.parse().unwrap());
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut draw = |low: f64, high: f64| rng.random_range(low.ln()..high.ln()).exp();
        let mut on_lattice = 0;
        for case in 0..cases {
            let prior =
                InverseMoment::new(draw(1e-6, 10.0), draw(0.5, 20.0), draw(0.5, 4.0)).unwrap();
            let (total, odds) = (draw(5.0, 2e6), draw(1e-5, 1e2));
            let totals = [total, if case % 2 == 0 { total } else { draw(5.0, 2e6) }];
            let spread = if case % 3 == 0 { 1e4 } else { 1.0 + 10.0 / total.sqrt() };
            let cells = totals.map(|total| {
                let with = (total / (1.0 + draw(1.0 / spread, spread) / odds)).floor();
                [with, total.floor() - with]
            });
            let table = Table::new(cells);
            let Some(fast) = ridge::ln_integral(&table, &prior.ln_size()) else { continue };
            let slow = direct::ln_integral(&table, &prior.ln_size());
            assert!((fast - slow).abs() < 1e-6 + 1e-12 * slow.abs(), "{cells:?} under {prior:?}");
            on_lattice += 1;
        }
        assert!(on_lattice > cases * 9 / 10);
    }
}
