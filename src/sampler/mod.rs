//! The sampler that drives any prior, its settings, and its stopping rule.

mod gibbs;
mod record;
mod runner;
mod settings;

pub use gibbs::{GibbsSampler, Progress};
pub use settings::SamplerSettings;
