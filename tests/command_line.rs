//! The `bayes-gwas` program, run as a user would.

use std::fs;
use std::process::Command;

use bayes_gwas::report::Report;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A working folder that holds a simulated study, `study.tsv`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.expect(0, "simulate --out study.tsv --markers 1200");
        folder
    }

    /// Runs the program, requires the exit `code`, and gives stdout and stderr.
    #[track_caller]
    fn expect(&self, code: i32, arguments: &str) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bayes-gwas"));
        let output = command.current_dir(&self.0).args(arguments.split(' ')).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(code), "{arguments}\n{err}");
        (out, err)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    fn results(&self) -> [String; 5] {
        Report::FILES.map(|name| self.read(&format!("out/{name}")))
    }

    fn summary(&self) -> Value {
        serde_json::from_str(&self.read("out/summary.json")).unwrap()
    }
}

#[test]
fn a_simulated_study_is_analysed_and_its_top_locus_is_real() {
    let folder = Folder::new();
    let (out, err) = folder.expect(0, "run study.tsv --out out --covariates class");
    assert_eq!(err, "");
    let summary = folder.summary();
    assert_eq!([&summary["converged"], &summary["markers_used"]], [&json!(true), &json!(1200)]);
    assert!(summary["covariates"][0]["name"].as_str().unwrap().starts_with("class="));
    let (loci, study) = (folder.read("out/loci.tsv"), folder.read("study.tsv"));
    let lead = loci.lines().nth(1).unwrap().split('\t').nth(5).unwrap();
    assert!(study.lines().any(|row| row.starts_with(&format!("{lead}\t")) && row.ends_with("\t1")));
    assert!(out.contains(lead) && out.contains("report.html"), "{out}");
}

#[test]
fn the_seed_alone_fixes_every_byte() {
    let folder = Folder::new();
    let results = |options: &str| {
        folder.expect(0, &format!("run study.tsv --out out --draws 40 {options}"));
        folder.results()
    };
    let first = results("--seed 5 --threads 1");
    assert!(first == results("--seed 5 --threads 3"));
    assert!(first[0] != results("--seed 6")[0]);
    folder.expect(0, "simulate --out same.tsv --markers 1200 --seed 1");
    folder.expect(0, "simulate --out other.tsv --markers 1200 --seed 2");
    assert!(folder.read("study.tsv") == folder.read("same.tsv"));
    assert!(folder.read("study.tsv") != folder.read("other.tsv"));
}

#[test]
fn every_model_option_reaches_the_analysis() {
    let folder = Folder::new();
    folder.write("z.tsv", "id z\na 0.3\nb 6\n");
    let settings = |options: &str| {
        folder.expect(0, &format!("run z.tsv --out out {options}"));
        folder.summary()["choices"]["settings"].clone()
    };
    let found = settings(
        "--tau 9 --nu 3 --k 2 --inflation 1.1 --prior separate-uniform --window 7 --independent \
         --no-proxy-sharing --fdr 0.2 --locus-gap 8 --chains 2 --draws 20 --warmup 5 --seed 3",
    );
    let expected = json!({
        "/likelihood": { "family": "non-local", "tau": 9.0, "nu": 3.0, "k": 2.0 },
        "/inflation": 1.1, "/prior": "separate-uniform", "/window": 7, "/independent": true,
        "/proxy_sharing": false, "/fdr": 0.2, "/locus_gap": 8, "/sampler/chains": 2,
        "/sampler/draws": 20, "/sampler/warmup": 5, "/sampler/seed": 3,
    });
    for (place, value) in expected.as_object().unwrap() {
        assert_eq!(found.pointer(place), Some(value), "{place}");
    }
    let found = settings("--likelihood local --variance 4 --prior joint");
    assert_eq!(found["likelihood"], json!({ "family": "local", "variance": 4.0 }));
    assert_eq!(found["prior"], "joint");
    let found =
        settings("--likelihood mixture-gamma --gamma-min 2 --gamma-max 7 --prior-probability 0.01");
    assert_eq!(
        found["likelihood"],
        json!({ "family": "mixture-gamma", "lower": 2.0, "upper": 7.0 })
    );
    assert_eq!(found["prior"], json!({ "fixed": 0.01 }));
}

#[test]
fn plink_files_are_joined_to_phenotypes_and_genes() {
    let folder = Folder::new();
    let people = |row: &dyn Fn(usize) -> String| (0..40).map(row).collect::<String>();
    folder.write("set.fam", people(&|at| format!("f{at} p{at} 0 0 0 -9\n")));
    let status = people(&|at| format!("f{at} p{at} 1 {}\n", 2 - at / 20));
    folder.write("status", format!("FID IID other ill\n{status}"));
    folder.write("set.bim", "1 hit 0 150 A G\n1 flat 0 900000 C T\n1 none 0 950000 C T\n");
    // The cases of the first marker are all A/A, and its controls all G/G.
    folder.write(
        "set.bed",
        [&[0x6c, 0x1b, 1][..], &[0; 5], &[0xff; 5], &[0xeb; 10], &[0xff; 10]].concat(),
    );
    folder.write("genes", "1 100 140 NEAR\n");
    folder.expect(
        0,
        "run set.bed --out out --pheno status --pheno-name ill --genes genes --flank 20 \
         --coding carrier --min-maf 0.01 --min-call-rate 0.9 --prior-probability 0.01",
    );
    let (summary, markers) = (folder.summary(), folder.read("out/markers.tsv"));
    let hit: Vec<_> = markers.lines().nth(1).unwrap().split('\t').collect();
    assert_eq!([hit[0], hit[3], hit[8]], ["hit", "NEAR", "A"]);
    assert_eq!(hit[9], format!("{:.5}", (41.0_f64 * 41.0).ln()));
    assert_eq!(summary["dropped"], json!({ "low minor allele frequency": 1 }));
    assert_eq!(summary["input"]["options"]["min_call_rate"], 0.9);
    assert_eq!(summary["choices"]["ld_sources"]["genotypes"], 2);
    assert_eq!(summary["match_rates"][0]["matched"], 40);
}

#[test]
fn unknown_columns_are_refused_until_they_are_named() {
    let folder = Folder::new();
    folder.write("odd.tsv", "label first second\nrs1 1e-900 0.5\n");
    let run = "run odd.tsv --out out --prior-probability 0.001";
    assert!(folder.expect(1, run).1.contains("--column"));
    folder.expect(0, &format!("{run} --column id=label --column p=first"));
    assert!(folder.read("out/loci.tsv").contains("rs1"));
}

#[test]
fn wrong_options_are_refused_before_anything_is_read() {
    let folder = Folder::new();
    for (options, named) in [
        ("--likelihood mixture-gamma --tau 1", "--tau"),
        ("--likelihood local --kaplan-grid", "--kaplan-grid"),
        ("--kaplan-grid --nu 2", "--nu"),
        ("--gamma-min 0.1", "--gamma-min"),
        ("--variance 1", "--variance"),
        ("--prior dp --prior-probability 0.1", "--prior"),
        ("--prior-probability 0.1 --draws 9", "--draws"),
        ("--draws 9 --max-draws 9", "--max-draws"),
        ("--independent --ld-reference x.bed", "--independent"),
        ("--flank 5", "--genes"),
        ("--column pvalue", "ROLE=NAME"),
        ("--column p=a --column p=b", "twice"),
        ("--fdr 2", "false discovery rate"),
        ("--tau -1", "-1"),
        ("--inflation NaN", "inflation"),
        ("--threads 0", "threads"),
    ] {
        let (out, err) = folder.expect(2, &format!("run absent --out out {options}"));
        assert!(err.contains(named) && out.is_empty(), "{options}: {err}");
    }
    assert!(folder.expect(1, "run absent --out study.tsv").1.contains("cannot write study.tsv"));
    assert!(folder.expect(2, "run study.tsv --out out --coding carrier").1.contains("--coding"));
    folder.expect(1, "simulate --out out/");
    assert!(!folder.has("out"));
}

#[test]
fn covariates_with_a_fixed_prior_are_said_to_have_no_effect() {
    let folder = Folder::new();
    let (_, err) =
        folder.expect(0, "run study.tsv --out out --covariates class --prior-probability 0.01");
    assert_eq!(err.matches("no effect").count(), 1);
    assert!(folder.summary()["warnings"][0].as_str().unwrap().contains("no effect"));
}

#[test]
fn reaching_the_cap_writes_results_and_fails_but_fixed_draws_only_warn() {
    for (option, code) in [("--max-draws", 3), ("--draws", 0)] {
        let folder = Folder::new();
        let (_, err) = folder.expect(code, &format!("run study.tsv --out out {option} 10"));
        assert!(err.contains("did not converge"));
        assert_eq!(folder.summary()["converged"], false);
        assert!(folder.read("out/report.html").contains("did not converge"));
    }
}

#[test]
fn a_failed_run_leaves_nothing_and_spoils_nothing() {
    let folder = Folder::new();
    folder.write("bad.tsv", "id case_count case_total control_count control_total\na 9 5 1 5\n");
    let hits: String = (0..200).map(|marker| format!("m{marker} 1e-5\n")).collect();
    folder.write("filtered.tsv", format!("id p\n{hits}"));
    assert!(folder.expect(1, "run bad.tsv --out out").1.contains("bad.tsv, line 2"));
    assert!(!folder.has("out"));
    folder.expect(0, "run filtered.tsv --out out --prior-probability 0.001");
    let before = folder.results();
    assert!(folder.expect(1, "run filtered.tsv --out out").1.contains("--prior-probability"));
    assert!(before == folder.results());
}

#[test]
fn results_never_replace_an_input() {
    let folder = Folder::new();
    folder.write("genes.tsv", "1 1 900000 MINE\n");
    assert!(folder.expect(2, "run study.tsv --genes genes.tsv --out .").1.contains("genes.tsv"));
    assert_eq!(folder.read("genes.tsv"), "1 1 900000 MINE\n");
}
