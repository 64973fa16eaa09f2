use crate::error::{Error, Result};

/// Why a [`GenotypeSource`] could not give a marker's calls.
pub type GenotypeError = Box<dyn std::error::Error + Send + Sync>;

/// Individual genotypes, from which LD is measured: the study's own, or a reference panel's.
///
/// ```
/// use bayes_gwas::data::{GenotypeError, GenotypeSource, Genotypes};
///
/// /// Copies of one allele: a row a marker, a column a person.
/// struct Matrix(Vec<Vec<u8>>);
///
/// impl GenotypeSource for Matrix {
///     fn genotypes(&self, marker: usize) -> Result<Option<Genotypes>, GenotypeError> {
///         Ok(Some(Genotypes::from_copies(self.0[marker].iter().copied().map(Some))?))
///     }
/// }
/// ```
pub trait GenotypeSource: Sync {
    /// The calls at the study's marker number `marker`, or `None` if the source lacks it.
    ///
    /// Every marker must have the same people in the same order. Either allele may be counted.
    ///
    /// # Errors
    /// Whatever the store reports; the analysis stops and passes it on.
    fn genotypes(&self, marker: usize) -> Result<Option<Genotypes>, GenotypeError>;
}

/// Everyone's calls at one marker, at two bits a person.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Genotypes {
    /// PLINK's codes, first person in the lowest bits; the padding reads as missing.
    words: Vec<u64>,
    people: usize,
}

/// A word of 32 missing calls.
const MISSING: u64 = 0x5555_5555_5555_5555;

impl Genotypes {
    /// From each person's copies of one allele, `None` where the call is missing.
    ///
    /// # Errors
    /// If someone has more than 2 copies.
    pub fn from_copies(copies: impl IntoIterator<Item = Option<u8>>) -> Result<Self> {
        let (mut words, mut people) = (Vec::new(), 0);
        for call in copies {
            let code: u64 = match call {
                Some(2) => 0b00,
                None => 0b01,
                Some(1) => 0b10,
                Some(0) => 0b11,
                Some(other) => {
                    let name = format!("the number of copies in person {people}");
                    return Err(Error::invalid(&name, other.into(), "0, 1 or 2"));
                }
            };
            if people % 32 == 0 {
                words.push(MISSING);
            }
            words[people / 32] ^= (code ^ 0b01) << (2 * (people % 32));
            people += 1;
        }
        Ok(Self { words, people })
    }

    /// From one marker's row of a PLINK `.bed` file.
    ///
    /// # Errors
    /// Unless `bytes` has one byte for every four people, rounded up.
    pub fn from_plink_row(bytes: &[u8], people: usize) -> Result<Self> {
        if bytes.len() != people.div_ceil(4) {
            let expected = format!("{} for {people} people", people.div_ceil(4));
            return Err(Error::invalid(
                "the number of bytes in a row",
                bytes.len() as f64,
                expected,
            ));
        }
        let (whole, rest) = bytes.as_chunks::<8>();
        let mut words = Vec::with_capacity(people.div_ceil(32));
        words.extend(whole.iter().map(|&word| u64::from_le_bytes(word)));
        if !rest.is_empty() {
            words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
        if let (Some(last), used @ 1..) = (words.last_mut(), people % 32) {
            let padding = u64::MAX << (2 * used);
            *last = *last & !padding | MISSING & padding;
        }
        Ok(Self { words, people })
    }

    /// The number of people, with or without a call.
    pub fn people(&self) -> usize {
        self.people
    }

    /// Each person's copies of the counted allele.
    pub fn copies(&self) -> impl ExactSizeIterator<Item = Option<u8>> {
        (0..self.people).map(|person| {
            let code = self.words[person / 32] >> (2 * (person % 32)) & 0b11;
            [Some(2), None, Some(1), Some(0)][code as usize]
        })
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }
}
