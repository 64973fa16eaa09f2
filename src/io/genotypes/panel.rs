use std::sync::Arc;

use super::store::Store;
use crate::data::{GenotypeError, GenotypeSource, Genotypes};

/// The row of a marker that the panel lacks.
pub(super) const ABSENT: u32 = u32::MAX;

/// Genotypes on disk, matched to a study's markers and read a marker at a time.
///
/// They are the study's own, of the people with a phenotype, or those of a reference panel.
#[derive(Clone)]
pub struct Panel {
    store: Arc<Store>,
    row_of_marker: Vec<u32>,
    /// For each byte of a row, a bit for each person in it to keep. `None` keeps everyone.
    kept: Option<Vec<u8>>,
    people: usize,
}

impl Panel {
    pub(super) fn new(store: Store, row_of_marker: Vec<u32>) -> Self {
        Self { people: store.people, store: Arc::new(store), row_of_marker, kept: None }
    }

    pub(super) fn keeping(self, keep: &[bool]) -> Self {
        let people = keep.iter().filter(|&&keep| keep).count();
        let bits = |four: &[bool]| four.iter().rfold(0, |bits, &keep| bits << 1 | u8::from(keep));
        let kept = (people < keep.len()).then(|| keep.chunks(4).map(bits).collect());
        Self { kept, people, ..self }
    }

    /// The number of people.
    pub fn people(&self) -> usize {
        self.people
    }
}

impl std::fmt::Debug for Panel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut panel = f.debug_struct("Panel");
        panel.field("path", &self.store.path).field("people", &self.people).finish_non_exhaustive()
    }
}

impl GenotypeSource for Panel {
    fn genotypes(&self, marker: usize) -> Result<Option<Genotypes>, GenotypeError> {
        let Some(&row) = self.row_of_marker.get(marker).filter(|&&row| row != ABSENT) else {
            return Ok(None);
        };
        let mut bytes = vec![0; self.store.row_length()];
        self.store.read(row as usize, &mut bytes)?;
        if let Some(kept) = &self.kept {
            close_up(&mut bytes, kept);
            bytes.truncate(self.people.div_ceil(4));
        }
        Ok(Some(Genotypes::from_plink_row(&bytes, self.people)?))
    }
}

/// For each choice among a byte's four people, and each byte, the chosen calls side by side.
static CHOSEN: std::sync::LazyLock<[[u8; 256]; 16]> = std::sync::LazyLock::new(|| {
    std::array::from_fn(|choice| {
        std::array::from_fn(|byte| {
            let people = (0..4).filter(|person| choice >> person & 1 == 1);
            people.rfold(0, |calls, person| calls << 2 | (byte >> (2 * person) & 3) as u8)
        })
    })
});

/// Moves the calls of the kept people to the front of the row.
fn close_up(row: &mut [u8], kept: &[u8]) {
    let (chosen, mut pending, mut bits, mut written) = (&*CHOSEN, 0_u32, 0, 0);
    for (place, &choice) in kept.iter().enumerate() {
        pending |= u32::from(chosen[usize::from(choice)][usize::from(row[place])]) << bits;
        bits += 2 * choice.count_ones();
        row[written] = pending as u8;
        written += bits as usize / 8;
        pending >>= bits & 8;
        bits %= 8;
    }
    if bits > 0 {
        row[written] = pending as u8;
    }
}
