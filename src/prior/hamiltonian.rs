//! Hamiltonian Monte Carlo, scaled by the target's average curvature during warm-up.

use nalgebra::{DMatrix, DVector};

use crate::prior::Chain;

const TARGET_ACCEPTANCE: f64 = 0.8;
const MAX_STEPS: usize = 24;

#[derive(Debug, Clone)]
pub(super) struct Hamiltonian {
    /// A running average of minus the Hessian.
    curvature: DMatrix<f64>,
    /// A square root of the inverse curvature: it turns unit momenta into velocities.
    scale: DMatrix<f64>,
    /// The prior's precision. No direction is taken to be flatter than this.
    least_curvature: f64,
    step_size: f64,
    tuned_moves: usize,
}

impl Hamiltonian {
    /// `scales` are first guesses at each coordinate's standard deviation.
    pub(super) fn new(scales: &[f64], least_curvature: f64) -> Self {
        let scale = DMatrix::from_diagonal(&DVector::from_column_slice(scales));
        let curvature = DMatrix::from_diagonal(&scale.diagonal().map(|sd| sd.powi(-2)));
        Self { curvature, scale, least_curvature, step_size: 0.5, tuned_moves: 0 }
    }

    /// One move from `start`. `target` gives the log density and writes its gradient.
    pub(super) fn step(
        &mut self,
        start: DVector<f64>,
        chain: &mut Chain,
        mut target: impl FnMut(&[f64], &mut [f64]) -> f64,
    ) -> DVector<f64> {
        let mut gradient = DVector::zeros(start.len());
        let mut ln_density = target(start.as_slice(), gradient.as_mut_slice());
        if chain.is_warming_up() && (self.tuned_moves < 4 || self.tuned_moves.is_multiple_of(8)) {
            self.measure_curvature(&start, &gradient, &mut target);
        }
        let mut momentum = DVector::from_fn(start.len(), |_, _| chain.normal());
        let old_energy = 0.5 * momentum.norm_squared() - ln_density;

        // About a quarter of an oscillation, after which a normal target has forgotten its start.
        let duration = 1.2 + 0.9 * chain.uniform();
        let steps = ((duration / self.step_size).ceil() as usize).min(MAX_STEPS);
        let step_size = self.step_size.min(duration / steps as f64);
        let mut position = start.clone();
        for _ in 0..steps {
            momentum.gemv_tr(0.5 * step_size, &self.scale, &gradient, 1.0);
            position.gemv(step_size, &self.scale, &momentum, 1.0);
            ln_density = target(position.as_slice(), gradient.as_mut_slice());
            momentum.gemv_tr(0.5 * step_size, &self.scale, &gradient, 1.0);
        }
        let ln_ratio = old_energy - (0.5 * momentum.norm_squared() - ln_density);

        if chain.is_warming_up() {
            self.tuned_moves += 1;
            let acceptance = if ln_ratio.is_nan() { 0.0 } else { ln_ratio.exp().min(1.0) };
            let gain = 2.0 / (self.tuned_moves as f64 + 3.0).powf(0.6);
            self.step_size *= (gain * (acceptance - TARGET_ACCEPTANCE)).exp();
            self.step_size = self.step_size.min(1.2);
        }
        if chain.accepts(ln_ratio) { position } else { start }
    }

    /// Folds in the curvature at `position`, from differences of gradients.
    fn measure_curvature(
        &mut self,
        position: &DVector<f64>,
        gradient: &DVector<f64>,
        target: &mut impl FnMut(&[f64], &mut [f64]) -> f64,
    ) {
        let mut here = DMatrix::zeros(position.len(), position.len());
        let mut moved_gradient = gradient.clone();
        for k in 0..position.len() {
            let (mut moved, by) = (position.clone(), 0.2 / self.curvature[(k, k)].sqrt());
            moved[k] += by;
            target(moved.as_slice(), moved_gradient.as_mut_slice());
            here.set_column(k, &((gradient - &moved_gradient) / by));
        }
        let Some(mut eigen) = here.symmetric_part().try_symmetric_eigen(1e-14, 100_000) else {
            return;
        };
        eigen.eigenvalues.apply(|value| *value = value.abs().max(self.least_curvature));
        // Early values come from far outside the posterior, so they are soon forgotten.
        let share = if self.tuned_moves <= 16 { 1.0 } else { 0.2 };
        let curvature = &self.curvature * (1.0 - share) + eigen.recompose() * share;
        if let Some(root) = curvature.clone().cholesky().and_then(|factor| factor.l().try_inverse())
        {
            (self.curvature, self.scale) = (curvature, root.transpose());
        }
    }
}
