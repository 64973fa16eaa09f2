use crate::error::{Error, Result, same_length};

/// One marker's 2 × 2 table: how many of the cases, and of the controls, show the counted allele.
///
/// The totals count people or alleles, whichever the counts do. In Kaplan et al. the four
/// numbers are s¹, N¹, s⁰ and N⁰.
///
/// ```
/// use bayes_gwas::Counts;
///
/// let marker = Counts::new(60, 200, 35, 210)?;
/// assert_eq!(marker.control_count(), 35);
/// assert!(Counts::new(201, 200, 35, 210).is_err());
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Counts {
    case_count: u32,
    case_total: u32,
    control_count: u32,
    control_total: u32,
}

impl Counts {
    /// One table.
    ///
    /// # Errors
    /// If a count is above its total.
    pub fn new(
        case_count: u32,
        case_total: u32,
        control_count: u32,
        control_total: u32,
    ) -> Result<Self> {
        for (name, count, total) in [
            ("case_count", case_count, case_total),
            ("control_count", control_count, control_total),
        ] {
            if count > total {
                return Err(Error::invalid(
                    name,
                    count.into(),
                    format!("at most its total, {total}"),
                ));
            }
        }
        Ok(Self { case_count, case_total, control_count, control_total })
    }

    /// One table a marker, from four columns.
    ///
    /// # Errors
    /// If the lengths differ, or a count is above its total; the error names the marker.
    pub fn from_columns(
        case_count: &[u32],
        case_total: &[u32],
        control_count: &[u32],
        control_total: &[u32],
    ) -> Result<Vec<Self>> {
        let markers = case_count.len();
        same_length("case_total", case_total.len(), markers)?;
        same_length("control_count", control_count.len(), markers)?;
        same_length("control_total", control_total.len(), markers)?;
        (0..markers)
            .map(|j| {
                Self::new(case_count[j], case_total[j], control_count[j], control_total[j])
                    .map_err(|error| error.at_marker(j))
            })
            .collect()
    }

    /// Cases that show the counted allele.
    pub fn case_count(&self) -> u32 {
        self.case_count
    }

    /// Cases with a call.
    pub fn case_total(&self) -> u32 {
        self.case_total
    }

    /// Controls that show the counted allele.
    pub fn control_count(&self) -> u32 {
        self.control_count
    }

    /// Controls with a call.
    pub fn control_total(&self) -> u32 {
        self.control_total
    }
}
