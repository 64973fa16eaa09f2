//! The p-value procedures that Wei et al. compare with. Each counts its discoveries.

/// The error rate that each controls.
const LEVEL: f64 = 0.05;

pub fn two_sided_p(z: f64) -> f64 {
    libm::erfc(z.abs() * std::f64::consts::FRAC_1_SQRT_2)
}

pub fn bonferroni(p_values: &[f64]) -> usize {
    p_values.iter().filter(|&&p| p * p_values.len() as f64 <= LEVEL).count()
}

pub fn benjamini_hochberg(p_values: &[f64]) -> usize {
    step_up(p_values.to_vec())
}

/// Benjamini–Hochberg on p / w, with the weights scaled to a mean of 1.
pub fn weighted_benjamini_hochberg(p_values: &[f64], weights: &[f64]) -> usize {
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    step_up(p_values.iter().zip(weights).map(|(p, weight)| p * mean / weight).collect())
}

/// Storey's estimate of the share of null markers, from the p-values above ½.
pub fn null_share(p_values: &[f64]) -> f64 {
    let above = p_values.iter().filter(|&&p| p > 0.5).count();
    (2.0 * above as f64 / p_values.len() as f64).min(1.0)
}

/// The markers whose q-value is within the level.
pub fn storey(p_values: &[f64]) -> usize {
    let share = null_share(p_values);
    step_up(p_values.iter().map(|p| p * share).collect())
}

fn step_up(mut p_values: Vec<f64>) -> usize {
    p_values.sort_unstable_by(f64::total_cmp);
    let step = LEVEL / p_values.len() as f64;
    (1..=p_values.len()).rfind(|&rank| p_values[rank - 1] <= step * rank as f64).unwrap_or(0)
}
