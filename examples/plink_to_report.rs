//! A template: from PLINK files to result tables and a report.
//!
//!     cargo run --release --features io,report --example plink_to_report -- STUDY.bed GENES OUT
//!
//! With no arguments it makes up a tiny study in a temporary folder, and runs on that.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use bayes_gwas::Analysis;
use bayes_gwas::io::StudyReader;
use bayes_gwas::report::Report;
use rand::{RngExt, SeedableRng};

fn analyse(bed: &Path, genes: &Path, out: &Path) -> Result<(), Box<dyn Error>> {
    // A folder that cannot be used should fail now, and not after the analysis.
    Report::check_folder(out)?;

    // The .bim and .fam lie beside the .bed. Add `.phenotypes(..)` or `.annotations(..)` here.
    let reader = StudyReader::new(bed).genes(genes).flank(5000).min_call_rate(0.95);
    let loaded = reader.read()?;

    // LD is measured in the study's own genotypes.
    let genotypes = loaded.genotypes().ok_or("the input has no genotypes")?;
    let findings = Analysis::default().run_with_genotypes(&loaded.study, genotypes)?;

    let report = Report::new(&loaded.study, &findings).with_input(&reader, &loaded.summary);
    report.write(out)?;
    println!("{report}\nSee {}", out.join("report.html").display());
    report.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    match &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] {
        [bed, genes, out] => analyse(bed, genes, out),
        [] => {
            let folder = tempfile::tempdir()?.keep();
            make_up_study(&folder)?;
            analyse(&folder.join("study.bed"), &folder.join("genes"), &folder.join("results"))
        }
        _ => Err("give STUDY.bed GENES OUT, or no arguments".into()),
    }
}

/// 200 cases and 200 controls, at 500 markers in 50 genes. Three markers of GENE12 are associated.
fn make_up_study(folder: &Path) -> std::io::Result<()> {
    let write = |name: &str, rows: usize, row: fn(usize) -> String| {
        fs::write(folder.join(name), (0..rows).map(row).collect::<String>())
    };
    write("study.fam", 400, |at| format!("F{at} P{at} 0 0 0 {}\n", 2 - at / 200))?;
    write("study.bim", 500, |at| format!("1 snp{at} 0 {} A G\n", 10_000 * at + 5000))?;
    write("genes", 50, |at| format!("1 {} {} GENE{at}\n", 100_000 * at + 1, 100_000 * (at + 1)))?;

    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut bed = vec![0x6c, 0x1b, 0x01];
    for marker in 0..500 {
        // A byte holds the genotypes of four people.
        for first in (0..400).step_by(4) {
            let frequency = if (120..123).contains(&marker) && first < 200 { 0.5 } else { 0.3 };
            let mut allele = || usize::from(rng.random_bool(frequency));
            bed.push((0..4).map(|at| [0b11, 0b10, 0b00][allele() + allele()] << (2 * at)).sum());
        }
    }
    fs::write(folder.join("study.bed"), bed)
}
