use crate::data::Counts;
use crate::error::{Error, Result};

/// How genotypes become a 2 × 2 table.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Coding {
    /// Copies of the counted allele, out of all alleles.
    #[default]
    Allele,
    /// People with at least one copy, out of all people, as in Kaplan et al.
    Carrier,
    /// People with no other allele, out of all people.
    Recessive,
}

/// The calls of one group at one marker.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct GroupGenotypes {
    /// People with 0, 1 and 2 copies of the counted allele.
    pub diploid: [u32; 3],
    /// People with a single allele, who have 0 and 1 copies of the counted one.
    pub haploid: [u32; 2],
}

impl From<[u32; 3]> for GroupGenotypes {
    fn from(diploid: [u32; 3]) -> Self {
        Self { diploid, haploid: [0; 2] }
    }
}

impl GroupGenotypes {
    /// The count and its total.
    fn coded(&self, coding: Coding) -> (u64, u64) {
        let [none, one, two] = self.diploid.map(u64::from);
        let [without, with] = self.haploid.map(u64::from);
        let (count, total) = match coding {
            Coding::Allele => (one + 2 * two, 2 * (none + one + two)),
            Coding::Carrier => (one + two, none + one + two),
            Coding::Recessive => (two, none + one + two),
        };
        (count + with, total + without + with)
    }
}

/// One marker's genotype counts in cases and controls.
///
/// ```
/// use bayes_gwas::data::{Coding, GenotypeCounts};
///
/// let marker = GenotypeCounts::new([50, 40, 10], [70, 25, 5])?;
/// assert_eq!(marker.coded(Coding::Allele).case_count(), 60);
/// assert_eq!(marker.coded(Coding::Carrier).case_count(), 50);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct GenotypeCounts {
    cases: GroupGenotypes,
    controls: GroupGenotypes,
}

impl GenotypeCounts {
    /// The calls of both groups. An array gives the people with 0, 1 and 2 copies.
    ///
    /// # Errors
    /// If a group has 2³² alleles or more.
    pub fn new(
        cases: impl Into<GroupGenotypes>,
        controls: impl Into<GroupGenotypes>,
    ) -> Result<Self> {
        let (cases, controls) = (cases.into(), controls.into());
        let alleles = cases.coded(Coding::Allele).1.max(controls.coded(Coding::Allele).1);
        if alleles > u32::MAX.into() {
            return Err(Error::invalid(
                "a group's number of alleles",
                alleles as f64,
                "below 2^32",
            ));
        }
        Ok(Self { cases, controls })
    }

    /// The calls of the cases.
    pub fn cases(&self) -> GroupGenotypes {
        self.cases
    }

    /// The calls of the controls.
    pub fn controls(&self) -> GroupGenotypes {
        self.controls
    }

    /// The 2 × 2 table under `coding`.
    pub fn coded(&self, coding: Coding) -> Counts {
        let (case_count, case_total) = self.cases.coded(coding);
        let (control_count, control_total) = self.controls.coded(coding);
        Counts::new(
            case_count as u32,
            case_total as u32,
            control_count as u32,
            control_total as u32,
        )
        .expect("a coded count is part of its total, which `new` has bounded")
    }
}
