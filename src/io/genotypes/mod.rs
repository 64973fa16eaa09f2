//! Readers of individual genotypes: counted for a study, and kept at hand for LD.

mod bed;
mod counting;
mod panel;
mod people;
mod phenotypes;
mod reference;
mod store;
mod study;
mod vcf;

pub use panel::Panel;
pub(super) use reference::read_reference;
pub(super) use study::{read_bed_study, read_vcf_study};
