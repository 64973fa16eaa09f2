//! What `Report` writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use approx::assert_relative_eq;
use bayes_gwas::data::{Annotation, Positions};
use bayes_gwas::report::{Report, WriteError};
use bayes_gwas::simulate::Screen;
use bayes_gwas::{
    Analysis, Counts, Effect, Findings, Labels, Prior, SamplerSettings, Statistics, Study,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

type Row<'a> = BTreeMap<&'a str, &'a str>;

/// Every file in a folder, by name.
#[derive(Debug, PartialEq)]
struct Files(BTreeMap<String, String>);

impl Files {
    fn of(study: &Study, findings: &Findings) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Report::new(study, findings).write(folder.path()).unwrap();
        Self::read(folder.path())
    }

    fn read(folder: &Path) -> Self {
        let file = |entry: fs::DirEntry| {
            let text = fs::read_to_string(entry.path()).unwrap_or_default();
            (entry.file_name().into_string().unwrap(), text)
        };
        Self(fs::read_dir(folder).unwrap().map(|entry| file(entry.unwrap())).collect())
    }

    fn table<'a>(&'a self, name: &str) -> Vec<Row<'a>> {
        let mut lines = self.0[name].lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let header = lines.next().unwrap();
        let row = |cells: Vec<&'a str>| {
            assert_eq!(cells.len(), header.len());
            header.iter().copied().zip(cells).collect()
        };
        lines.map(row).collect()
    }

    fn column(&self, table: &str, name: &str) -> Vec<&str> {
        self.table(table).iter().map(|row| row[name]).collect()
    }

    fn summary(&self) -> Value {
        serde_json::from_str(&self.0["summary.json"]).unwrap()
    }

    fn page(&self) -> &str {
        &self.0["report.html"]
    }
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

fn at_fixed_prior(study: &Study) -> Findings {
    Analysis::default().with_prior(Prior::Fixed(0.001)).with_independent(true).run(study).unwrap()
}

fn of_bayes_factors(ln: impl Into<Vec<f64>>) -> Study {
    Study::new(Statistics::LnBayesFactors(ln.into())).unwrap()
}

fn screen(markers: usize) -> Study {
    Screen { markers, genes: markers / 15, ..Screen::default() }.simulate(1).unwrap().study
}

fn short_run(draws: usize) -> Analysis {
    let sampler = SamplerSettings::default().with_warmup(10).with_draws(draws);
    Analysis::default().with_prior(Prior::Joint).with_sampler(sampler)
}

#[test]
fn the_tables_hold_the_findings_in_their_order() {
    let study = screen(40_000);
    let findings = short_run(32).run(&study).unwrap();
    let files = Files::of(&study, &findings);
    assert!(files.0["markers.tsv"].starts_with("id\tchr\tpos\tgene\tln_bf\tprior\tppa\tq_value\t"));
    let rows = files.table("markers.tsv");
    assert_eq!(rows.len(), findings.markers.len());
    for (row, marker) in rows.iter().zip(&findings.markers) {
        assert_eq!(Some(row["id"]), study.ids().unwrap().get(marker.index));
        assert_eq!(row["gene"], findings.genes[marker.gene].name);
        let close = |name, value, digits: i32| {
            let max_relative = 5.01 * 0.1_f64.powi(digits);
            assert_relative_eq!(
                number(row[name]),
                value,
                epsilon = 0.0,
                max_relative = max_relative
            );
        };
        close("ln_bf", marker.ln_bf, 10);
        close("prior", marker.prior, 8);
        close("ppa", marker.ppa, 8);
        close("q_value", marker.q_value, 8);
        close("ld_weight", marker.weight, 6);
    }
    let genes: Vec<_> = findings.top_genes(usize::MAX).iter().map(|gene| &gene.name).collect();
    assert_eq!(files.column("genes.tsv", "gene"), genes);
    for (table, column) in [("genes.tsv", "selected"), ("loci.tsv", "markers")] {
        let selected: f64 = files.column(table, column).into_iter().map(number).sum();
        assert_eq!(selected, findings.selected().len() as f64);
    }
    assert_eq!(files.table("loci.tsv")[0]["lead_id"], rows[findings.selected()[0].index]["id"]);
}

#[test]
fn genes_windows_and_unplaced_markers_are_told_apart() {
    let positions = Positions::new(&Labels::new([2, 2, 2, 0]), vec![150, 900, 120_000, 0]).unwrap();
    let genes = Labels::with_missing([Some("A"), Some("B"), None, None]);
    let study = of_bayes_factors([15.0, 20.0, 25.0, -1.0]).with_positions(positions).unwrap();
    let study = study.with_genes(genes).unwrap();
    let files = Files::of(&study, &at_fixed_prior(&study));
    assert_eq!(files.column("markers.tsv", "id"), ["2:150", "2:900", "2:120000", "4"]);
    assert_eq!(files.column("markers.tsv", "gene"), ["A", "B", "2:100001-200000", "NA"]);
    assert_eq!(files.column("genes.tsv", "kind"), ["window", "gene", "gene", "unplaced"]);
    let locus = &files.table("loci.tsv")[0];
    assert_eq!(["start", "end", "genes"].map(|name| locus[name]), ["150", "120000", "B,A"]);
}

#[test]
fn counts_give_a_log_odds_ratio_and_uninformative_markers_no_row() {
    let tables = [(30, 10), (0, 0), (9, 0)].map(|(a, b)| Counts::new(a, 100, b, 100).unwrap());
    let study = Study::new(Statistics::Counts(tables.into())).unwrap();
    let files = Files::of(&study, &at_fixed_prior(&study));
    assert_eq!(files.column("markers.tsv", "id"), ["1", "3"]);
    let odds_ratios = [30.0 / 70.0 * 90.0 / 10.0, 9.5 / 91.5 * 100.5 / 0.5];
    for (cell, expected) in files.column("markers.tsv", "effect").into_iter().zip(odds_ratios) {
        assert_relative_eq!(number(cell), f64::ln(expected), max_relative = 1e-5);
    }
    assert_eq!(files.summary()["dropped"]["monomorphic"], 1);
}

#[test]
fn a_proxy_is_named_by_its_id() {
    let study = of_bayes_factors([1.0, 9.0]).with_ids(["a", "b"].iter().collect()).unwrap();
    let mut findings = at_fixed_prior(&study);
    findings.markers[0].proxy = Some(1);
    assert_eq!(Files::of(&study, &findings).column("markers.tsv", "proxy"), ["b", "NA"]);
}

#[test]
fn text_stays_text_in_every_output() {
    let cases = [
        ("<img src=x>&", "<img src=x>&"),
        ("</svg><script>", "</svg><script>"),
        ("a\tb\r\nc\u{1b}", r"a\tb\r\nc\u{1b}"),
        ("say \"hi\"", "\"say \"\"hi\"\"\""),
        ("=1+1", "'=1+1"),
        ("-2+SUM(A1)", "'-2+SUM(A1)"),
        ("@x", "'@x"),
        ("-", "-"),
        ("-/AT", "-/AT"),
        ("HLA-DRB1", "HLA-DRB1"),
        ("1:5:A:<DEL>", "1:5:A:<DEL>"),
        ("基因β", "基因β"),
    ];
    let (texts, cells) = (cases.map(|case| case.0), cases.map(|case| case.1));
    let labels = Labels::new(texts);
    let study = (of_bayes_factors([30.0; 12]).with_ids(texts.iter().collect()))
        .and_then(|study| study.with_genes(labels.clone()))
        .and_then(|study| study.with_alleles(labels.clone()))
        .and_then(|study| study.with_positions(Positions::new(&labels, vec![5; 12])?))
        .and_then(|study| study.with_annotation("<script>", Annotation::Categories(labels.clone())))
        .unwrap();
    let (findings, folder) = (short_run(8).run(&study).unwrap(), tempfile::tempdir().unwrap());
    let report = Report::new(&study, &findings).with_title("<script>").with_note("<script>");
    report.clone().with_warning("<script>").write(folder.path()).unwrap();
    let files = Files::read(folder.path());
    for column in ["id", "chr", "gene", "allele"] {
        assert_eq!(files.column("markers.tsv", column), cells);
    }
    assert_eq!([files.table("genes.tsv").len(), files.table("loci.tsv").len()], [12; 2]);
    assert_eq!(files.summary()["notes"][0], "<script>");
    assert!(files.page().contains("&lt;img src=x&gt;&amp;"));
    for raw in ["<script", "<img", "<DEL", "\u{1b}"] {
        assert!(!files.page().contains(raw), "{raw}");
    }
    assert!(!report.to_string().contains('\u{1b}'));
}

#[test]
fn the_summary_holds_the_settings_that_repeat_the_run() {
    let study = screen(1500);
    let findings = short_run(40).with_fdr(0.1).run(&study).unwrap();
    let summary = Files::of(&study, &findings).summary();
    let posterior = findings.posterior.as_ref().unwrap();
    assert_eq!(summary["converged"], false);
    assert_eq!(summary["max_rhat"], posterior.diagnostics.max_rhat);
    assert_eq!(summary["min_ess"], posterior.diagnostics.min_ess);
    assert_eq!(summary["markers_used"], 1500);
    assert_eq!(summary["covariates"][0]["name"], posterior.coefficients[0].name);
    assert_eq!(summary["covariates"][0]["upper"], posterior.coefficients[0].estimate.upper);
    assert!(summary["warnings"][0].as_str().unwrap().contains("did not converge"));
    let settings: Analysis =
        serde_json::from_value(summary["choices"]["settings"].clone()).unwrap();
    assert_eq!(settings.run(&study).unwrap(), findings);
}

#[test]
fn a_fixed_prior_has_converged_and_has_no_diagnostics() {
    let study = of_bayes_factors([1.0]);
    let summary = Files::of(&study, &at_fixed_prior(&study)).summary();
    assert_eq!(summary["converged"], true);
    assert_eq!([summary.get("max_rhat"), summary.get("min_ess")], [Some(&Value::Null); 2]);
}

#[test]
fn only_the_figures_that_apply_are_drawn() {
    let headings =
        ["Chromosome", "in input order", "QQ plot", "Effect-size", "Covariates", "Traces"];
    let drawn = |study: &Study, findings: &Findings| {
        let files = Files::of(study, findings);
        headings.map(|heading| u8::from(files.page().contains(heading)))
    };
    let (full, bare) = (screen(600), of_bayes_factors([0.0, 3.0]));
    assert_eq!(drawn(&full, &short_run(1).run(&full).unwrap()), [1, 0, 1, 1, 1, 1]);
    assert_eq!(drawn(&full, &at_fixed_prior(&full)), [1, 0, 1, 1, 0, 0]);
    assert_eq!(drawn(&bare, &at_fixed_prior(&bare)), [0, 1, 0, 0, 0, 0]);
}

#[test]
fn an_extreme_value_leaves_room_for_the_rest() {
    let effects = [100.0, 6.0, 0.5].map(|z| Effect::from_z(z).unwrap());
    let studies = [
        Study::new(Statistics::Effects(effects.into())).unwrap(),
        of_bayes_factors([1e4, 14.0, 0.0]),
        of_bayes_factors([1e15, 14.0, 0.0]),
    ];
    for study in studies {
        let files = Files::of(&study, &at_fixed_prior(&study));
        let evidence = files.page().split("<svg").nth(2).unwrap();
        let heights = evidence.split("cy=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        let mut heights: Vec<_> = heights.take(3).map(number).collect();
        heights.sort_by(f64::total_cmp);
        assert!(heights[2] - heights[1] > 0.25 * (heights[2] - heights[0]), "{heights:?}");
    }
}

#[test]
fn the_page_stays_under_5_mb_and_fetches_nothing() {
    let (markers, rng) = (30_000, &mut ChaCha8Rng::seed_from_u64(1));
    let long = |index: usize| format!("{}{index}", "&".repeat(300));
    // Scattered points are the worst case, as few of them share a pixel.
    let study =
        of_bayes_factors((0..markers).map(|_| rng.random_range(-5.0..9.0)).collect::<Vec<_>>());
    let contigs = Labels::new((0..markers).map(|index| long(index / 3)));
    let positions = Positions::new(&contigs, (1..=markers as u32).collect()).unwrap();
    let classes = Annotation::Categories(Labels::new((0..markers).map(|index| index % 2)));
    let study = (study.with_positions(positions))
        .and_then(|study| study.with_genes(contigs))
        .and_then(|study| study.with_ids((0..markers).map(long).collect()))
        .and_then(|study| study.with_annotation(long(0), classes))
        .unwrap();
    let mut findings = short_run(8).with_independent(true).run(&study).unwrap();
    findings.markers.iter_mut().for_each(|marker| marker.ppa = rng.random());
    let posterior = findings.posterior.as_mut().unwrap();
    posterior.coefficients = vec![posterior.coefficients[0].clone(); 500];
    posterior.class_probabilities = vec![posterior.class_probabilities[0].clone(); 1000];
    let mixing = &mut posterior.diagnostics.quantities;
    mixing.resize(502, mixing[2].clone());
    for trace in &mut posterior.traces {
        trace.chains = vec![(0..20_000).map(|_| rng.random()).collect(); 32];
    }
    let files = Files::of(&study, &findings);
    assert!(files.page().len() < 5_000_000, "{}", files.page().len());
    for fetch in ["src=", "href=", "url(", "@import"] {
        assert!(!files.page().contains(fetch), "{fetch}");
    }
}

#[test]
fn the_files_do_not_depend_on_the_number_of_threads() {
    let study = screen(6000);
    let on = |threads| {
        let mut analysis = short_run(16);
        analysis.sampler.threads = Some(threads);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Files::of(&study, &analysis.run(&study).unwrap()))
    };
    assert!(on(1) == on(3));
}

#[test]
fn a_failed_write_leaves_the_folder_as_it_was() {
    let (study, larger) = (of_bayes_factors([1.0]), of_bayes_factors([2.0, 3.0]));
    let (folder, other_findings) = (tempfile::tempdir().unwrap(), at_fixed_prior(&larger));
    let folder = folder.path();
    Report::new(&study, &at_fixed_prior(&study)).write(folder).unwrap();
    let before = Files::read(folder);
    assert_eq!(before.0.len(), Report::FILES.len());
    let refusal = Report::new(&study, &other_findings).write(folder);
    assert!(matches!(refusal, Err(WriteError::Mismatch { index: 1 })));
    assert_eq!(Files::read(folder), before);

    fs::remove_file(folder.join("report.html")).unwrap();
    fs::create_dir(folder.join("report.html")).unwrap();
    let before = Files::read(folder);
    let refusal = Report::new(&larger, &other_findings).write(folder).unwrap_err();
    assert!(refusal.to_string().contains("report.html"));
    assert_eq!(Files::read(folder), before);
}

#[test]
fn checking_a_folder_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    Report::check_folder(folder.path().join("new/deeper")).unwrap();
    assert!(Files::read(folder.path()).0.is_empty());
    fs::write(folder.path().join("file"), "").unwrap();
    assert!(Report::check_folder(folder.path().join("file")).is_err());
    assert!(Report::check_folder(folder.path().join("file/deeper")).is_err());
}
