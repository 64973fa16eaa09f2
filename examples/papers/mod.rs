//! What the two papers' examples share: their options, and means over data sets.

use std::fmt;
use std::process::ExitCode;

use bayes_gwas::Result;
use rayon::prelude::*;

/// A table or figure, by the name that picks it.
pub type Part = (&'static str, fn(&Options) -> Result<()>);

#[derive(Default)]
pub struct Options {
    full: bool,
    replicates: Option<u64>,
    /// The length of each chain, for the parts that sample.
    pub draws: Option<u64>,
}

impl Options {
    /// Chooses by `--full`.
    pub fn pick<T>(&self, quick: T, full: T) -> T {
        if self.full { full } else { quick }
    }

    /// The data sets for each cell.
    pub fn replicates(&self, quick: u64, full: u64) -> u64 {
        self.replicates.unwrap_or(self.pick(quick, full))
    }
}

/// Prints the parts that the command line names, or all of them.
pub fn run(parts: &[Part]) -> ExitCode {
    let outcome = parse(parts).and_then(|(options, chosen)| {
        chosen.iter().try_for_each(|(_, print)| print(&options)).map_err(|error| error.to_string())
    });
    outcome.as_ref().err().inspect(|error| eprintln!("error: {error}"));
    u8::from(outcome.is_err()).into()
}

fn parse(parts: &[Part]) -> Result<(Options, Vec<Part>), String> {
    let (mut options, mut chosen) = (Options::default(), Vec::new());
    let mut arguments = std::env::args_os().skip(1).map(|text| text.to_string_lossy().into_owned());
    while let Some(argument) = arguments.next() {
        let mut count = || {
            let text = arguments.next().unwrap_or_default();
            let count = text.parse().ok().filter(|count| (1..=100_000).contains(count));
            count.ok_or(format!("{argument} is {text:?}, but must be from 1 to 100000"))
        };
        match argument.as_str() {
            "--full" => options.full = true,
            "--replicates" => options.replicates = Some(count()?),
            "--draws" => options.draws = Some(count()?),
            name => {
                let names: Vec<_> = parts.iter().map(|part| part.0).collect();
                let usage = format!("--full, --replicates N, --draws N, {}", names.join(", "));
                let part = parts.iter().find(|part| part.0 == name);
                chosen.push(*part.ok_or(format!("{name:?} is none of {usage}"))?);
            }
        }
    }
    Ok((options, if chosen.is_empty() { parts.to_vec() } else { chosen }))
}

/// Runs `work` in parallel with one seed a data set. No two cells share a seed.
pub fn each_seed<T: Send>(
    cell: usize,
    replicates: u64,
    work: impl Fn(u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    (0..replicates).into_par_iter().map(|index| work(((cell as u64) << 32) + index)).collect()
}

/// Summarises each of the measures that `work` takes on a data set.
pub fn replicate(
    cell: usize,
    replicates: u64,
    work: impl Fn(u64) -> Result<Vec<f64>> + Sync,
) -> Result<Vec<Summary>> {
    let sets = each_seed(cell, replicates, work)?;
    let summarise = |measure: usize| {
        let values = || sets.iter().map(|set| set[measure]);
        let centre = mean(values());
        let squares: f64 = values().map(|value| (value - centre).powi(2)).sum();
        let spread = (sets.len() > 1).then(|| (squares / (sets.len() - 1) as f64).sqrt());
        Summary { mean: centre, spread }
    };
    Ok((0..sets[0].len()).map(summarise).collect())
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Prints as the mean, with the standard deviation between data sets in brackets.
#[derive(Clone, Copy)]
pub struct Summary {
    pub mean: f64,
    pub spread: Option<f64>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(4);
        write!(f, "{:.digits$}", self.mean)?;
        self.spread.map_or(Ok(()), |spread| write!(f, " ({spread:.digits$})"))
    }
}

/// Starts a Markdown table.
pub fn heading(title: &str, first: &str, columns: impl IntoIterator<Item: fmt::Display>) {
    let columns: Vec<_> = columns.into_iter().collect();
    println!("\n{title}\n");
    row(first, &columns);
    row("---", columns.iter().map(|_| "---:"));
}

pub fn row(first: impl fmt::Display, cells: impl IntoIterator<Item: fmt::Display>) {
    let cells: String =
        cells.into_iter().map(|cell| format!(" {:>16} |", cell.to_string())).collect();
    println!("| {:<24} |{cells}", first.to_string());
}
