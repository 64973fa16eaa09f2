//! Whole runs of the program, from the input file to all the outputs.
//!
//! Set `RED_CELL_TABLE` and `GENE_RANGES` to include a real study with six annotations.

mod support;

use std::cell::LazyCell;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use bayes_gwas::data::Annotation;
use bayes_gwas::simulate::Screen;
use bayes_gwas::{Counts, StandardizedDifference, Statistics, Study};
use criterion::{Criterion, criterion_group, criterion_main};
use support::{PAPER_SIZE, Sweeps, simulate, with_continuous};

const RED_CELL_ANNOTATIONS: &str = "Coding_UCSC_common,Coding_UCSC_lowfreq,\
    Conserved_LindbladToh_common,Conserved_LindbladToh_lowfreq,\
    Repressed_Hoffman_common,Repressed_Hoffman_lowfreq";

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Writes a simulated study, as counts or as z-scores.
fn write_table(name: &str, study: &Study, as_z: bool) -> std::io::Result<PathBuf> {
    let Statistics::Counts(counts) = study.statistics() else { unreachable!() };
    let (positions, genes) = (study.positions().unwrap(), study.genes().unwrap());
    let mut out = BufWriter::new(File::create(scratch(name))?);
    let statistics =
        if as_z { "z" } else { "case_count\tcase_total\tcontrol_count\tcontrol_total" };
    write!(out, "id\tchr\tpos\tgene\t{statistics}")?;
    study.annotations().iter().try_for_each(|(name, _)| write!(out, "\t{name}"))?;
    for (j, table) in counts.iter().enumerate() {
        let at = positions.get(j).unwrap();
        write!(out, "\nrs{j}\t{}\t{}\t{}", at.chromosome + 1, at.base_pair, genes.get(j).unwrap())?;
        if as_z {
            write!(
                out,
                "\t{:.4}",
                StandardizedDifference::from_counts(table).unwrap().statistic()
            )?;
        } else {
            let cells = [
                Counts::case_count,
                Counts::case_total,
                Counts::control_count,
                Counts::control_total,
            ];
            cells.iter().try_for_each(|cell| write!(out, "\t{}", cell(table)))?;
        }
        for (_, annotation) in study.annotations() {
            match annotation {
                Annotation::Categories(labels) => write!(out, "\t{}", labels.get(j).unwrap())?,
                Annotation::Numbers(values) => write!(out, "\t{:.4}", values[j].unwrap())?,
                _ => unreachable!(),
            }
        }
    }
    writeln!(out).and_then(|()| out.flush()).map(|()| scratch(name))
}

fn job(
    criterion: &mut Criterion<Sweeps>,
    name: &str,
    options: &[&str],
    input: impl FnOnce() -> PathBuf,
) {
    let input = LazyCell::new(input);
    criterion.bench_function(name, |bencher| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bayes-gwas"));
        command.arg("run").arg(&*input).arg("--out").arg(scratch("results")).args(options);
        // The program fails unless it converges.
        bencher.iter(|| assert!(command.output().unwrap().status.success()));
    });
}

fn simulated(criterion: &mut Criterion<Sweeps>) {
    for prior in ["dp", "joint", "separate", "separate-uniform"] {
        job(criterion, &format!("paper/{prior}"), &["--independent", "--prior", prior], || {
            write_table("paper.tsv", &simulate(&PAPER_SIZE), false).unwrap()
        });
    }
    for (name, covariates, continuous) in
        [("classes", "class", 0), ("continuous", "class,x0,x1,x2", 3)]
    {
        job(
            criterion,
            &format!("adni/{name}"),
            &["--independent", "--covariates", covariates],
            || {
                let study = with_continuous(simulate(&Screen::adni_size()), continuous);
                write_table(&format!("adni_{name}.tsv"), &study, false).unwrap()
            },
        );
    }
    for (name, markers) in [("one_million", 1_000_000), ("ten_million", 10_000_000)] {
        let screen = Screen {
            markers,
            genes: 30_000,
            cases: 5000,
            controls: 5000,
            hot_genes: 30,
            background: 3e-4,
            tau: 0.01,
        };
        job(criterion, &format!("z/{name}"), &["--covariates", "class"], || {
            write_table(&format!("{name}.tsv"), &simulate(&screen), true).unwrap()
        });
    }
}

fn real(criterion: &mut Criterion<Sweeps>) {
    let [Ok(table), Ok(genes)] = ["RED_CELL_TABLE", "GENE_RANGES"].map(std::env::var) else {
        return;
    };
    for prior in ["joint", "dp"] {
        let options = ["--genes", &genes, "--covariates", RED_CELL_ANNOTATIONS, "--prior", prior];
        job(criterion, &format!("red_cell/{prior}"), &options, || table.clone().into());
    }
}

criterion_group! { name = benches; config = support::in_sweeps(); targets = simulated, real }
criterion_main!(benches);
