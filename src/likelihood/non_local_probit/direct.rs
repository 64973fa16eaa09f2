//! Nested quadrature, which takes a few milliseconds but suits any table and prior.

use super::table::Table;
use crate::likelihood::inverse_moment::LnSize;
use crate::math::log_space::ln_add;
use crate::math::normal::{ln_cdf, ln_pdf};
use crate::math::quadrature::{self, DEPTH};

/// Beyond this effect the log likelihood is a multiple of the effect's square.
const ASYMPTOTIC_EFFECT: f64 = 1e11;

/// Beyond this effect, groups that separate in its direction are fitted perfectly.
const SEPARATING_EFFECT: f64 = 16.0;

/// ln ∫∫ likelihood × priors, without the binomial coefficients.
pub(super) fn ln_integral(table: &Table, prior: &LnSize) -> f64 {
    let ln_saturated: f64 = (table.cells.iter())
        .flat_map(|group| group.map(|count| (count, group[0] + group[1])))
        .map(|(count, total)| if count > 0.0 { count * (count / total).ln() } else { 0.0 })
        .sum();
    let [controls, cases] = table.cells;
    let [positive, negative] = [[controls, cases], [cases, controls]].map(|groups| {
        let ln_integrand =
            |ln_size: f64| ln_likelihood(groups, ln_size.exp()) + prior.ln_density(ln_size);
        let guesses = [prior.mode, (table.effect().abs() + 1e-4).ln()];
        let floor = guesses.map(ln_integrand).into_iter().fold(f64::MIN, f64::max) - DEPTH;
        let window = prior.support(prior.ln_top + ln_saturated - floor);
        prior.ln_integral(window, table.max_ln_step().min(0.1), |sizes| {
            sizes.iter_mut().for_each(|size| *size = ln_likelihood(groups, *size));
        })
    });
    ln_add(positive, negative)
}

/// The log likelihood, with α₀ integrated out, that the second group's probit is 2 · `size` higher.
fn ln_likelihood(groups: [[f64; 2]; 2], size: f64) -> f64 {
    let [lower, upper] = groups;
    if size > SEPARATING_EFFECT && lower[0] == 0.0 && upper[1] == 0.0 {
        return 0.0;
    }
    if size > ASYMPTOTIC_EFFECT {
        return ln_likelihood(groups, ASYMPTOTIC_EFFECT) * (size / ASYMPTOTIC_EFFECT).powi(2);
    }
    let ln_binomial =
        |[with, without]: [f64; 2], probit: f64| with * ln_cdf(probit) + without * ln_cdf(-probit);
    let reach = size + 15.0;
    quadrature::ln_integral([-reach, reach], 0.25, |intercepts| {
        for x in intercepts {
            *x = ln_pdf(*x) + ln_binomial(lower, *x - size) + ln_binomial(upper, *x + size);
        }
    })
}
