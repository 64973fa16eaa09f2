//! Seeded data generators whose truth is known.

mod screen;

pub use screen::{Screen, SimulatedScreen};
