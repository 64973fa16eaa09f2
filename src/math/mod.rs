//! Special functions, quadrature and vector kernels.

pub(crate) mod diagnostics;
pub(crate) mod exp;
pub(crate) mod normal;
pub(crate) mod quadrature;
pub(crate) mod surface;

pub(crate) mod log_space;
