//! Seeded data generators whose truth is known.
//!
//! [`KaplanDesign`] and [`WeiDesign`] are the two papers' simulations. [`Screen`] is shaped like a
//! real study.

mod kaplan;
mod screen;
mod wei;

use rand::{Rng, RngExt};
use rand_distr::Binomial;

pub use kaplan::{Effects, GeneScenario, KaplanData, KaplanDesign};
pub use screen::{Screen, SimulatedScreen};
pub use wei::{WeiData, WeiDesign};

use crate::error::{Result, require};

fn check_size(markers: usize) -> Result<()> {
    let usable = (1..=100_000_000).contains(&markers);
    require("the number of markers", markers as f64, usable, "between 1 and 1e8").map(drop)
}

fn binomial(trials: u32, rate: f64, rng: &mut impl Rng) -> u32 {
    rng.sample(Binomial::new(trials.into(), rate).expect("the rate is a probability")) as u32
}
