/// A posterior mean and median, with an equal-tailed credible interval (95% by default).
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Estimate {
    /// The posterior mean.
    pub mean: f64,
    /// The posterior median.
    pub median: f64,
    /// The interval's lower end.
    pub lower: f64,
    /// The interval's upper end.
    pub upper: f64,
}

impl Estimate {
    pub(crate) fn from_quantiles(mean: f64, mass: f64, quantile: impl Fn(f64) -> f64) -> Self {
        let [lower, median, upper] = [0.5 - 0.5 * mass, 0.5, 0.5 + 0.5 * mass].map(quantile);
        Self { mean, median, lower, upper }
    }

    /// `draws` must not be empty.
    pub(crate) fn from_draws(draws: impl Iterator<Item = f64>, mass: f64) -> Self {
        let mut draws: Vec<_> = draws.collect();
        draws.sort_unstable_by(f64::total_cmp);
        Self::from_quantiles(draws.iter().sum::<f64>() / draws.len() as f64, mass, |p| {
            let place = p * (draws.len() - 1) as f64;
            let (below, above) = (draws[place as usize], draws[place.ceil() as usize]);
            below + place.fract() * (above - below)
        })
    }
}

/// Shows the mean and interval, as in `0.250 (0.120 to 0.410)`. A precision sets the decimals.
impl std::fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self { mean, lower, upper, .. }, decimals) =
            (self, formatter.precision().unwrap_or(3));
        write!(formatter, "{mean:.decimals$} ({lower:.decimals$} to {upper:.decimals$})")
    }
}
