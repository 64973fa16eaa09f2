//! A sweep has two halves. Given the genes' allocations to atoms, `sticks` redraws the labels, α
//! and the weights. With the allocations integrated out, `moves` changes the atoms and weights of
//! the `mixture`, from which fresh allocations are then drawn.

mod mixture;
mod moves;
mod sticks;

use self::mixture::Mixture;
use self::moves::Moves;
use self::sticks::{Atom, Concentration};
use crate::error::{Result, within};
use crate::evidence::{GeneLikelihood, Levels};
use crate::prior::normal::Normal;
use crate::prior::{Chain, GenePrior};

/// Gene levels drawn from a Dirichlet process, so that genes fall into clusters which share one.
///
/// The defaults are Kaplan's: base N(0, 1), stick-breaking cut at 20 atoms, and concentration
/// α ~ Gamma(shape 1.1, scale 1.1). α is traced as `concentration`.
///
/// ```
/// use bayes_gwas::DirichletProcess;
///
/// let as_published = DirichletProcess::default();
/// let finer = DirichletProcess::default().with_atoms(50)?.with_fixed_concentration(3.0)?;
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DirichletProcess {
    base: Normal,
    atoms: usize,
    concentration: Concentration,
}

impl Default for DirichletProcess {
    fn default() -> Self {
        let concentration = Concentration::Gamma { shape: 1.1, scale: 1.1 };
        Self { base: Normal::default(), atoms: 20, concentration }
    }
}

impl DirichletProcess {
    /// Sets the normal distribution from which atoms are drawn.
    ///
    /// # Errors
    /// Unless the mean is within ±10 and the standard deviation is between 10⁻⁶ and 100.
    pub fn with_base(self, mean: f64, standard_deviation: f64) -> Result<Self> {
        Ok(Self { base: Normal::new(mean, standard_deviation)?, ..self })
    }

    /// Sets the number of atoms at which stick-breaking is cut.
    ///
    /// # Errors
    /// Unless it is between 1 and 10,000.
    pub fn with_atoms(self, atoms: usize) -> Result<Self> {
        within("the number of atoms", atoms as f64, 1.0, 10_000.0)?;
        Ok(Self { atoms, ..self })
    }

    /// Sets the Gamma prior on the concentration α.
    ///
    /// # Errors
    /// Unless both are between 10⁻¹² and 10⁶.
    pub fn with_concentration_prior(self, shape: f64, scale: f64) -> Result<Self> {
        let shape = in_range("the concentration's shape", shape)?;
        let scale = in_range("the concentration's scale", scale)?;
        Ok(Self { concentration: Concentration::Gamma { shape, scale }, ..self })
    }

    /// Fixes the concentration α.
    ///
    /// # Errors
    /// Unless it is between 10⁻¹² and 10⁶.
    pub fn with_fixed_concentration(self, concentration: f64) -> Result<Self> {
        let concentration = Concentration::Fixed(in_range("the concentration", concentration)?);
        Ok(Self { concentration, ..self })
    }
}

fn in_range(name: &str, value: f64) -> Result<f64> {
    within(name, value, 1e-12, 1e6)
}

/// A chain's state under [`DirichletProcess`].
#[derive(Debug, Clone)]
pub struct DirichletProcessState {
    atoms: Vec<Atom>,
    concentration: f64,
    levels: Vec<f64>,
    mixture: Mixture,
    moves: Moves,
}

impl GenePrior for DirichletProcess {
    type State = DirichletProcessState;

    fn start(&self, data: &GeneLikelihood<'_>, chain: &mut Chain) -> Self::State {
        // Surplus clusters are slow to merge and missing ones quick to appear, so start with one.
        let (mut level, mut values) = (self.base.draw(chain), Vec::new());
        for _ in 0..8 {
            level = chain.slice(level, self.base.sd, |level| {
                data.of_each_gene(Levels::Shared(level), &mut values);
                self.base.ln_density(level) + values.iter().sum::<f64>()
            });
        }
        let mut atoms = vec![Atom { level, weight: 0.0, genes: 0 }; self.atoms];
        atoms[0].genes = data.genes();
        DirichletProcessState {
            atoms,
            concentration: self.concentration.start(chain),
            levels: vec![level; data.genes()],
            mixture: Mixture::default(),
            moves: Moves::default(),
        }
    }

    fn update(&self, state: &mut Self::State, data: &GeneLikelihood<'_>, chain: &mut Chain) {
        let DirichletProcessState { atoms, concentration, levels, mixture, moves } = state;
        *concentration = sticks::update(atoms, *concentration, self.concentration, chain);
        for atom in atoms.iter_mut().filter(|atom| atom.genes == 0) {
            atom.level = self.base.draw(chain);
        }
        mixture.load(atoms, data);
        moves.run(atoms, mixture, (self.base, *concentration), data, chain);
        mixture.allocate(atoms, levels, chain);
    }

    fn levels<'s>(&self, state: &'s Self::State) -> Levels<'s> {
        Levels::ByGene(&state.levels)
    }

    fn parameters(&self, state: &Self::State) -> Vec<(&'static str, f64)> {
        vec![("concentration", state.concentration)]
    }

    fn ln_density_if_shifted(&self, state: &Self::State, by: f64) -> Option<f64> {
        // Empty atoms are redrawn before their next use, so they need not follow.
        let occupied = state.atoms.iter().filter(|atom| atom.genes > 0);
        Some(occupied.map(|atom| self.base.ln_density(atom.level + by)).sum())
    }

    fn shift(&self, state: &mut Self::State, by: f64) {
        state.atoms.iter_mut().for_each(|atom| atom.level += by);
        state.levels.iter_mut().for_each(|level| *level += by);
    }
}
