//! Validated observations, and the [`Study`] that holds them with what is known of each marker.

mod counts;
mod difference;
mod effect;
mod genotype_counts;
mod genotypes;
mod labels;
mod positions;
mod study;
mod texts;

pub use counts::{Counts, TemperedCounts};
pub use difference::StandardizedDifference;
pub use effect::Effect;
pub use genotype_counts::{Coding, GenotypeCounts, GroupGenotypes};
pub use genotypes::{GenotypeError, GenotypeSource, Genotypes};
pub use labels::Labels;
pub use positions::{Position, Positions};
pub use study::{Annotation, Statistics, Study};
pub use texts::Texts;

#[cfg(feature = "io")]
pub(crate) use positions::chromosome_name;
