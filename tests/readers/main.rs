//! What the readers make of files, a module for each subject.

mod annotations;
mod any_bytes;
mod files;
mod genes;
mod genotypes;
mod results;
mod text;
