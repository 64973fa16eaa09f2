//! The one table of column names behind every result format.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use super::format::Format;

/// The role of a column in a table of results. It parses from, and displays as, its short name.
///
/// ```
/// use bayes_gwas::io::Column;
///
/// assert_eq!("se".parse(), Ok(Column::StandardError));
/// assert_eq!(Column::Position.to_string(), "pos");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "String", try_from = "String")
)]
#[non_exhaustive]
pub enum Column {
    /// `id`: the marker's id.
    Id,
    /// `chr`: the chromosome.
    Chromosome,
    /// `pos`: the base pair.
    Position,
    /// `gene`: the gene.
    Gene,
    /// `ld_weight`: the LD weight, above 0 and at most 1.
    LdWeight,
    /// `allele`: the allele whose effect or count is given.
    Allele,
    /// `ln_bf`: the natural logarithm of the Bayes factor.
    LnBayesFactor,
    /// `case_count`: cases, or their alleles, that show the counted allele.
    CaseCount,
    /// `case_total`: cases, or their alleles, with a call.
    CaseTotal,
    /// `control_count`: controls, or their alleles, that show the counted allele.
    ControlCount,
    /// `control_total`: controls, or their alleles, with a call.
    ControlTotal,
    /// `case_genotypes`: cases with 2, 1 and 0 copies, as `9/193/703`.
    CaseGenotypes,
    /// `control_genotypes`: controls with 2, 1 and 0 copies.
    ControlGenotypes,
    /// `p`: the two-sided p-value.
    P,
    /// `log10_p`: log₁₀ p or −log₁₀ p.
    Log10P,
    /// `z`: the z-score or t statistic.
    Z,
    /// `score`: the score statistic.
    Score,
    /// `score_variance`: the variance of the score statistic.
    ScoreVariance,
    /// `beta`: the effect estimate, on a linear or log scale.
    Beta,
    /// `odds_ratio`: the odds ratio or hazard ratio.
    OddsRatio,
    /// `se`: the standard error of the effect, or of the log odds ratio.
    StandardError,
    /// `chisq`: the χ² statistic, with one degree of freedom.
    ChiSquare,
    /// `n`: the number of people.
    SampleSize,
    /// `n_cases`: the number of cases.
    Cases,
    /// `n_controls`: the number of controls.
    Controls,
    /// `frequency`: the frequency of either allele.
    Frequency,
    /// `missing_rate`: the share of people without a call.
    MissingRate,
    /// `test`: the term tested, where covariates have rows of their own.
    Test,
    /// `failure`: the tool's code for a failed test; missing where the test worked.
    Failure,
}

/// Each role, in the enum's order, with its short name and the keys of its headings, best first.
#[rustfmt::skip]
pub(super) const NAMES: [(Column, &str, &str); 29] = [
    (Column::Id, "id", "id hmrsid rsid rsids snp markername markerid snpid rs rsnumber rsnum \
        marker snpname variantid hmvariantid variant varid"),
    (Column::Chromosome, "chr", "hmchrom chr chrom chromosome chrname chrid hg19chr hg19chrc \
        hg18chr"),
    (Column::Position, "pos", "hmpos pos bp basepairlocation position basepair ps bppos bpos \
        chrposition physpos genpos"),
    (Column::Gene, "gene", "gene genename genesymbol"),
    (Column::LdWeight, "ld_weight", "ldweight"),
    (Column::Allele, "allele", "hmeffectallele effectallele ea countedallele testedallele \
        codedallele riskallele a1 allele1 alt allele"),
    (Column::LnBayesFactor, "ln_bf", "lnbf"),
    (Column::CaseCount, "case_count", "casecount"),
    (Column::CaseTotal, "case_total", "casetotal"),
    (Column::ControlCount, "control_count", "controlcount"),
    (Column::ControlTotal, "control_total", "controltotal"),
    (Column::CaseGenotypes, "case_genotypes", "casegenotypes aff"),
    (Column::ControlGenotypes, "control_genotypes", "controlgenotypes unaff"),
    (Column::P, "p", "p pvalue pval pboltlmm pboltlmminf plinreg pwald plrt pscore \
        frequentistaddpvalue"),
    (Column::Log10P, "log10_p", "log10p neglog10pvalue neglog10p mlogp mlog10p minuslog10p \
        log10pvalue log10pval lp logp"),
    (Column::Z, "z", "z zscore zstat zvalue tstat stat zorfstat torfstat t"),
    (Column::Score, "score", ""),
    (Column::ScoreVariance, "score_variance", ""),
    (Column::Beta, "beta", "hmbeta beta b effect effectsize logor logodds lnor estimate es"),
    (Column::OddsRatio, "odds_ratio", "hmoddsratio oddsratio or hazardratio hr"),
    (Column::StandardError, "se", "se standarderror stderr sebeta logorse stderror betase \
        selogor"),
    (Column::ChiSquare, "chisq", "chisq chi2 chisqboltlmm chisqboltlmminf"),
    (Column::SampleSize, "n", "n obsct nmiss samplesize totalsamplesize ntotal totaln nsamples \
        neff"),
    (Column::Cases, "n_cases", "ncases ncase ncas"),
    (Column::Controls, "n_controls", "ncontrols ncontrol nctrl ncon"),
    (Column::Frequency, "frequency", "frequency hmeffectallelefrequency effectallelefrequency eaf \
        a1freq af1 afallele2 afalt altfreq freq1 af freq frq maf"),
    (Column::MissingRate, "missing_rate", "missingrate fmiss"),
    (Column::Test, "test", "test"),
    (Column::Failure, "failure", "errcode"),
];

/// Where a tool uses a heading in its own sense: keys that replace those of [`NAMES`].
const DIALECTS: &[(Format, Column, &str)] = &[
    (Format::Saige, Column::Id, "rsid markerid snpid id snp"),
    (Format::Saige, Column::Allele, "allele2"),
    (Format::Saige, Column::Z, ""),
    (Format::Saige, Column::Score, "tstat"),
    (Format::Saige, Column::ScoreVariance, "var vart"),
    (Format::Regenie, Column::Failure, "extra"),
    (Format::Metal, Column::SampleSize, "n totalsamplesize totaln weight"),
    // GEMMA's `n_miss` counts missing calls, and PLINK's `NMISS` the others.
    (Format::Gemma, Column::SampleSize, "n nobs"),
    // fastGWA's `T` is a score.
    (Format::FastGwa, Column::Z, "z"),
    (Format::FastGwa, Column::Failure, "converge"),
];

/// A heading without its letter case and punctuation, so that `P-value` and `p.value` agree.
pub(super) fn key(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The place of the heading that the caller means by `name`: as written, or else by its key.
pub(super) fn find_heading(headings: &[String], name: &str) -> Option<usize> {
    let wanted = key(name);
    let exact = headings.iter().position(|heading| heading == name);
    exact.or_else(|| headings.iter().position(|h| !wanted.is_empty() && key(h) == wanted))
}

impl Column {
    /// The keys of this role's headings in `format`, best first.
    pub(super) fn keys(self, format: Format) -> impl Iterator<Item = &'static str> {
        let dialect = DIALECTS.iter().find(|entry| (entry.0, entry.1) == (format, self));
        dialect.map_or(NAMES[self as usize].2, |entry| entry.2).split_ascii_whitespace()
    }

    /// The role that a heading with this key usually has.
    pub(super) fn of_key(key: &str) -> Option<Self> {
        static ROLES: LazyLock<HashMap<&str, Column>> = LazyLock::new(|| {
            let keys = |role: Column| role.keys(Format::Table).map(move |key| (key, role));
            NAMES.iter().flat_map(|entry| keys(entry.0)).collect()
        });
        ROLES.get(key).copied()
    }
}

impl Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].1)
    }
}

/// The name is that of no [`Column`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a role; the roles are {roles}", roles = NAMES.map(|entry| entry.1).join(", "))]
pub struct UnknownColumn(String);

impl FromStr for Column {
    type Err = UnknownColumn;

    fn from_str(name: &str) -> Result<Self, UnknownColumn> {
        let wanted = key(name);
        let own = NAMES.iter().find(|entry| key(entry.1) == wanted).map(|entry| entry.0);
        own.or_else(|| Self::of_key(&wanted)).ok_or_else(|| UnknownColumn(name.into()))
    }
}

impl TryFrom<String> for Column {
    type Error = UnknownColumn;

    fn try_from(name: String) -> Result<Self, UnknownColumn> {
        name.parse()
    }
}

impl From<Column> for String {
    fn from(column: Column) -> Self {
        column.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_role_and_key_leads_back_to_itself() {
        for (place, (role, name, keys)) in NAMES.into_iter().enumerate() {
            assert_eq!((role as usize, name.parse()), (place, Ok(role)));
            assert!(keys.split_whitespace().all(|key| Column::of_key(key) == Some(role)));
        }
    }
}
