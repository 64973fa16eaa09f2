use crate::data::Labels;
use crate::error::{Result, same_length};

/// Where one marker lies. Positions order by chromosome number, then base pair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The chromosome's place in [`Positions::chromosomes`].
    pub chromosome: u32,
    /// The base pair, from 1.
    pub base_pair: u32,
}

/// Where each marker lies on the genome.
///
/// `chr1`, `1` and `NC_000001.10` are one chromosome, and so are `X` and `23`. A marker with no
/// chromosome, on chromosome 0 or at base pair 0 is unplaced.
///
/// ```
/// use bayes_gwas::{Labels, data::Positions};
///
/// let positions = Positions::new(&Labels::new(["chr1", "1", "23"]), vec![500, 0, 900])?;
/// assert_eq!(positions.chromosomes(), ["1", "X"]);
/// assert_eq!(positions.get(1), None);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Positions {
    chromosomes: Labels,
    base_pairs: Vec<u32>,
}

impl Positions {
    /// One chromosome and base pair a marker.
    ///
    /// # Errors
    /// If the lengths differ.
    pub fn new(chromosomes: &Labels, base_pairs: Vec<u32>) -> Result<Self> {
        same_length("base pairs", base_pairs.len(), chromosomes.len())?;
        let names: Vec<_> = chromosomes.levels().iter().map(|name| chromosome_name(name)).collect();
        let placed = (0..base_pairs.len())
            .map(|marker| chromosomes.level_of(marker).filter(|&level| names[level] != "0"));
        Ok(Self { chromosomes: Labels::from_indices(placed, &names), base_pairs })
    }

    /// The number of markers.
    pub fn len(&self) -> usize {
        self.base_pairs.len()
    }

    /// Whether there are no markers.
    pub fn is_empty(&self) -> bool {
        self.base_pairs.is_empty()
    }

    /// The chromosomes' standard names, in order of first appearance.
    pub fn chromosomes(&self) -> &[String] {
        self.chromosomes.levels()
    }

    /// A marker's position, or `None` if it is unplaced.
    pub fn get(&self, marker: usize) -> Option<Position> {
        let chromosome = self.chromosomes.level_of(marker)? as u32;
        let base_pair = self.base_pairs[marker];
        (base_pair > 0).then_some(Position { chromosome, base_pair })
    }
}

/// The standard spelling of a chromosome: `1` to `22`, `X`, `Y`, `MT`, or any other name as it is.
pub(crate) fn chromosome_name(name: &str) -> String {
    let upper = name.trim().to_ascii_uppercase();
    let bare = upper.strip_prefix("CHR").unwrap_or(&upper);
    let accession = bare.strip_prefix("NC_").and_then(|rest| rest.split('.').next()?.parse().ok());
    let number = match accession {
        Some(number @ 1..=24) => Some(number),
        Some(12920 | 1807) => Some(26),
        // A column with gaps comes out of pandas as floats.
        _ => bare.parse::<f64>().ok().filter(|&x| f64::from(x as u32) == x).map(|x| x as u32),
    };
    match (number, bare) {
        (Some(23), _) | (_, "X") => "X".into(),
        (Some(24), _) | (_, "Y") => "Y".into(),
        (_, "XY" | "PAR1" | "PAR2") => "XY".into(),
        (Some(26), _) | (_, "M" | "MT") => "MT".into(),
        (_, "-9") => "0".into(),
        (Some(number), _) => number.to_string(),
        _ => name.trim().into(),
    }
}
