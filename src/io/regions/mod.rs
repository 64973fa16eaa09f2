//! Stretches of the genome, such as genes, and the markers that lie in them.

mod cover;
mod features;
mod genes;
mod ranges;

pub(super) use cover::{Cover, Region, sequence_name};
pub(super) use genes::read_genes;
pub(super) use ranges::{is_bed, read_bed};
