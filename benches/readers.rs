//! Times each reader on generated files, beside a plain read of the same bytes and, where it is
//! installed, `plink1.9 --model`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use bayes_gwas::io::StudyReader;
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn write(
    path: PathBuf,
    header: &str,
    rows: usize,
    mut row: impl FnMut(usize) -> String,
) -> PathBuf {
    let mut file = BufWriter::new(File::create(&path).unwrap());
    write!(file, "{header}").unwrap();
    (0..rows).for_each(|index| writeln!(file, "{}", row(index)).unwrap());
    path
}

/// The chromosome and base pair of one of a million markers.
fn place(marker: usize) -> String {
    format!("{}\t{}", 1 + marker / 50_000, 1 + marker % 50_000 * 3000)
}

fn time(criterion: &mut Criterion, name: &str, input: &Path, readers: &[(&str, StudyReader)]) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let copy = || std::io::copy(&mut File::open(input).unwrap(), &mut std::io::sink()).unwrap();
    group.bench_function("bytes alone", |bencher| bencher.iter(copy));
    for (name, reader) in readers {
        group.bench_function(*name, |bencher| bencher.iter(|| reader.read().unwrap()));
    }
    let (mut plink, prefix) = (Command::new("plink1.9"), input.with_extension(""));
    plink.args(["--model", "--allow-no-sex", "--bfile"]).arg(&prefix).arg("--out").arg(&prefix);
    if name == "bed" && plink.output().is_ok_and(|output| output.status.success()) {
        group
            .bench_function("plink1.9 --model", |bencher| bencher.iter(|| plink.output().unwrap()));
    }
}

fn genotypes(criterion: &mut Criterion) {
    let (people, markers) = (5000, 200_000);
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(1));
    let file = |name: &str| folder.path().join(name);
    write(file("s.fam"), "", people, |i| format!("p{i} p{i} 0 0 1 {}", 1 + i % 2));
    write(file("s.bim"), "", markers, |j| place(j).replace('\t', &format!(" rs{j} 0 ")) + " A C");
    let mut bed = vec![0; 3 + people / 4 * markers];
    rng.fill_bytes(&mut bed);
    bed[..3].copy_from_slice(&[0x6c, 0x1b, 0x01]);
    std::fs::write(file("s.bed"), bed).unwrap();
    time(criterion, "bed", &file("s.bed"), &[("5,000 x 200,000", StudyReader::new(file("s.bed")))]);

    let samples: String = (0..people).map(|i| format!("\tp{i}")).collect();
    let header = format!(
        "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT{samples}\n"
    );
    let vcf = write(file("s.vcf"), &header, 2000, |j| {
        let calls: String =
            (0..people).map(|_| ["\t0/0", "\t0/1", "\t1/1"][rng.random_range(0..3)]).collect();
        format!("{}\trs{j}\tA\tC\t.\t.\t.\tGT{calls}", place(j))
    });
    let reader = StudyReader::new(&vcf).phenotypes(file("s.fam")).phenotype_column("6");
    time(criterion, "vcf", &vcf, &[("5,000 x 2,000", reader)]);
}

fn tables(criterion: &mut Criterion) {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(2));
    let (file, markers) = (|name: &str| folder.path().join(name), 1_000_000);
    let classes = ["intron", "coding", "utr", "intergenic", "upstream", "noncoding"];
    let z = write(file("z"), "id\tchr\tpos\tgene\tclass\tz\n", markers, |j| {
        let (class, z) = (classes[rng.random_range(0..6)], rng.random_range(-3.0..3.0));
        format!("rs{j}\t{}\tG{}\t{class}\t{z:.5}", place(j), j / 33)
    });
    let p = write(file("p"), "SNP\tCHR\tBP\tA1\tBETA\tSE\tP\tN\n", markers, |j| {
        let (beta, p) = (rng.random_range(-0.1..0.1), rng.random::<f64>());
        format!("rs{j}\t{}\t{}\t{beta:.6}\t0.0312\t{p:.4e}\t90000", place(j), ["A", "C"][j % 2])
    });
    let genes = write(file("genes"), "", 25_000, |g| {
        format!("{}\t{}\tG{g}", place(40 * g), g % 1250 * 120_000 + rng.random_range(9..200_000))
    });
    let notes =
        write(file("notes"), "id\tclass\n", markers, |j| format!("rs{j}\t{}", classes[j % 6]));
    let readers = [
        ("z with gene and class", StudyReader::new(&z).covariates(["class"])),
        ("p with beta and se", StudyReader::new(&p)),
        ("p and 25,000 genes", StudyReader::new(&p).genes(genes)),
        ("p and an annotation table", StudyReader::new(&p).annotations(notes)),
    ];
    time(criterion, "a million rows", &z, &readers);
}

criterion_group!(benches, genotypes, tables);
criterion_main!(benches);
