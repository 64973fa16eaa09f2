//! Bayesian genome-wide association studies.

mod error;
mod math;

pub mod data;

pub use data::{Counts, Effect, Labels, StandardizedDifference, Statistics, Study};
pub use error::{Error, Result};
