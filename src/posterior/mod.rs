//! What a run found: marker, gene and covariate summaries, and the decisions made from them.

mod accumulator;
mod decisions;
mod draw;
mod estimate;
mod histogram;
mod hybrid;
mod series;
mod summary;
mod tile;

pub use decisions::{q_values, select_at_fdr};
pub use estimate::Estimate;
pub use hybrid::Hybrid;
pub use summary::{Diagnostics, GeneSummary, Mixing, Parameter, Posterior, Trace};

pub(crate) use accumulator::Accumulator;
pub(crate) use decisions::rank;
pub(crate) use draw::Draw;
pub(crate) use summary::{LOG_LIKELIHOOD, MEAN_LEVEL, MEAN_PRIOR};
