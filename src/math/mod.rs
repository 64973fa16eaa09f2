//! Special functions, quadrature and vector kernels.

pub(crate) mod diagnostics;
pub(crate) mod exp;
pub(crate) mod lanes;
pub(crate) mod log_space;
pub(crate) mod normal;
pub(crate) mod optimize;
pub(crate) mod quadrature;
pub(crate) mod surface;
