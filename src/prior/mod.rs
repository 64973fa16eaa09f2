//! Priors on each marker's probability of association, and the moves that sample them.
//!
//! Marker j in gene g has prior probability Φ(θ_g + xⱼ·β). A [`GenePrior`] models the levels θ,
//! and [`ProbitCovariate`] adds the coefficients β to any of them.

mod chain;
mod dirichlet_process;
mod hamiltonian;
mod joint;
mod normal;
mod probit_covariate;
mod separate;
mod traits;

pub use chain::Chain;
pub use dirichlet_process::DirichletProcess;
pub use joint::Joint;
pub use probit_covariate::ProbitCovariate;
pub use separate::Separate;
pub use traits::{GenePrior, PriorModel, Readout};
