//! Special functions, quadrature and vector kernels.

pub(crate) mod normal;

pub(crate) mod log_space;
