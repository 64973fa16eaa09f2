//! `bayes-gwas simulate`.

use std::path::PathBuf;

use bayes_gwas::simulate::Screen;

use crate::failure::Failure;
use crate::terminal::say;

#[derive(Debug, clap::Args)]
pub struct Simulate {
    /// The table to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The number of markers
    #[arg(long, value_name = "N", default_value_t = Screen::default().markers)]
    markers: usize,
    /// The number of genes [default: 7 for every 100 markers]
    #[arg(long, value_name = "N")]
    genes: Option<usize>,
    /// The genes in which about 40% of markers are associated [default: 5, or all if fewer]
    #[arg(long, value_name = "N")]
    hot_genes: Option<usize>,
    /// The number of cases
    #[arg(long, value_name = "N", default_value_t = Screen::default().cases)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
    /// The number of controls
    #[arg(long, value_name = "N", default_value_t = Screen::default().controls)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    controls: u32,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Simulate {
    pub fn execute(&self) -> Result<(), Failure> {
        let (Self { markers, cases, controls, .. }, usual) = (self, Screen::default());
        let in_proportion = markers.saturating_mul(usual.genes).div_ceil(usual.markers);
        let genes = self.genes.unwrap_or(in_proportion);
        let hot_genes = self.hot_genes.unwrap_or(usual.hot_genes.min(genes));
        let screen = Screen {
            markers: *markers,
            genes,
            hot_genes,
            cases: *cases,
            controls: *controls,
            ..usual
        };
        let simulated = screen.simulate(self.seed).map_err(Failure::usage)?;
        simulated.write(&self.out)?;
        let associated = simulated.associated.iter().filter(|&&truth| truth).count();
        let out = self.out.display();
        say(format_args!("Wrote {out}. Associated markers: {associated} of {markers}."));
        Ok(())
    }
}
