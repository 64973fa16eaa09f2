//! Readers of a row a marker: the results of GWAS tools, and this crate's own table.

mod gwas_vcf;
mod layout;
mod rows;
mod strength;
mod table;

pub(super) use gwas_vcf::read_gwas_vcf;
pub(super) use table::ResultTable;
