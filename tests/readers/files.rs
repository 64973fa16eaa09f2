//! Files for the tests to read, and short ways to look at the result.

use std::io::Write;
use std::path::PathBuf;

use bayes_gwas::io::{ReadError, StudyReader};
use bayes_gwas::{Labels, Statistics, Study};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn reader(&self, content: impl AsRef<[u8]>) -> StudyReader {
        StudyReader::new(self.file("input", content))
    }

    /// A PLINK set. Each marker is its `.bim` line and its calls, as copies of A1 or `.`.
    pub fn plink(&self, name: &str, fam: &str, markers: &[(&str, &str)]) -> PathBuf {
        let mut bed = vec![0x6c, 0x1b, 0x01];
        for (_, calls) in markers {
            let code = |call: &u8| b"2.10".iter().position(|known| known == call).unwrap() as u8;
            let pack = |four: &[u8]| four.iter().rfold(0, |byte, call| byte << 2 | code(call));
            bed.extend(calls.as_bytes().chunks(4).map(pack));
        }
        let bim: Vec<_> = markers.iter().map(|marker| marker.0).collect();
        self.file(&format!("{name}.bim"), bim.join("\n"));
        self.file(&format!("{name}.fam"), fam);
        self.file(&format!("{name}.bed"), bed)
    }
}

/// A `.fam` of people p0, p1, … with a character each for sex and phenotype (`.` for -9).
pub fn fam(sexes: &str, phenotypes: &str) -> String {
    let people = sexes.chars().cycle().zip(phenotypes.chars()).enumerate();
    people.map(|(i, (sex, code))| format!("f p{i} 0 0 {sex} {code}\n").replace('.', "-9")).collect()
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn read(content: impl AsRef<[u8]>) -> Study {
    Folder::new().reader(content).read().unwrap().study
}

pub fn refusal(content: impl AsRef<[u8]>) -> ReadError {
    Folder::new().reader(content).read().unwrap_err()
}

pub fn ids(study: &Study) -> Vec<&str> {
    study.ids().unwrap().iter().collect()
}

pub fn labels(labels: &Labels) -> Vec<&str> {
    (0..labels.len()).map(|marker| labels.get(marker).unwrap_or("-")).collect()
}

pub fn places(study: &Study) -> Vec<String> {
    let place = |marker| {
        let (positions, place) = (study.positions()?, study.positions()?.get(marker)?);
        Some(format!("{}:{}", positions.chromosomes()[place.chromosome as usize], place.base_pair))
    };
    (0..study.markers()).map(|marker| place(marker).unwrap_or("-".into())).collect()
}

pub fn dropped(study: &Study) -> Vec<(&str, usize)> {
    study.dropped().iter().map(|(reason, &count)| (reason.as_str(), count)).collect()
}

/// The z-scores, to three decimals.
pub fn z(study: &Study) -> Vec<f64> {
    let Statistics::Effects(effects) = study.statistics() else { panic!("not effects") };
    effects.iter().map(|effect| (effect.z() * 1e3).round() / 1e3).collect()
}
