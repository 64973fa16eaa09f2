use bayes_gwas::data::Annotation;
use bayes_gwas::io::{ReadErrorKind, StudyReader};

use crate::files::*;

const STUDY: &str =
    "id chr pos z depth\na 1 10 1 3\nskipped 1 15 NA 4\nb 1 20 1 NA\na 1 30 1 0.5\nc 0 0 1 1";

fn covariates(reader: StudyReader) -> Vec<String> {
    let study = reader.read().unwrap().study;
    let show = |(name, annotation): &(String, Annotation)| match annotation {
        Annotation::Categories(classes) => format!("{name} is {}", labels(classes).join(" ")),
        Annotation::Numbers(values) => {
            let values: Vec<_> =
                values.iter().map(|v| v.map_or("-".into(), |v| v.to_string())).collect();
            format!("{name} = {}", values.join(" "))
        }
        _ => unreachable!(),
    };
    study.annotations().iter().map(show).collect()
}

#[test]
fn covariates_are_those_named_or_else_the_annotation_file() {
    let folder = Folder::new();
    let (plain, file) =
        (folder.reader(STUDY), "CHR\tSNP\tclass\tscore\n1\tb\t1a\t2\n1\tq\tx\ty\n1\ta\t2\t1e1");
    assert!(covariates(plain.clone()).is_empty());
    assert!(plain.read().unwrap().summary.notes[0].contains("\"depth\""));
    let annotated = plain.annotations(folder.file("notes", file));
    assert_eq!(covariates(annotated.clone()), ["class is 2 1a 2 -", "score = 10 2 10 -"]);
    assert_eq!(annotated.read().unwrap().summary.matches[0].matched, 3);
    let named = annotated.clone().covariates(["Score", "depth"]);
    assert_eq!(covariates(named), ["Score = 10 2 10 -", "depth = 3 - 0.5 1"]);
    let error = annotated.covariates(["clas"]).read().unwrap_err();
    assert!(error.message().contains("\"class\"") && error.message().contains("\"depth\""));
}

#[test]
fn classes_that_differ_only_in_letter_case_bring_a_warning() {
    let folder = Folder::new();
    let reader = folder.reader("id z class\na 1 intron\nb 1 Intron\nc 1 utr").covariates(["class"]);
    assert!(reader.read().unwrap().summary.warnings[0].contains("\"intron\" and \"Intron\""));
}

#[test]
fn intervals_give_an_indicator_for_each_class() {
    let folder = Folder::new();
    let with = |bed| covariates(folder.reader(STUDY).annotations(folder.file("open.bed", bed)));
    assert_eq!(with("chr1\t10\t20\n"), ["open = 0 1 0 -"]);
    assert_eq!(with("1 9 10 peak1\n1 29 30 peak2"), ["open = 1 0 1 -"]);
    assert_eq!(with("1\t0\t25\tgene\n1\t15\t35\tSNP"), ["SNP = 0 1 1 -", "gene = 1 1 0 -"]);
}

#[test]
fn annotations_that_match_nothing_are_refused() {
    let folder = Folder::new();
    for file in ["id class\nq x", "2\t0\t99"] {
        let error =
            folder.reader(STUDY).annotations(folder.file("notes", file)).read().unwrap_err();
        assert_eq!(error.kind(), ReadErrorKind::Mismatch);
    }
}

#[test]
fn numbers_are_unlimited_but_classes_are_not_and_a_slip_is_no_class() {
    let folder = Folder::new();
    let read = |prefix: &str, rows: usize, last: &str| {
        let rows: String = (0..rows).map(|row| format!("a 1 {prefix}{row}\n")).collect();
        folder.reader(format!("id z x\n{rows}a 1 {last}")).covariates(["x"]).read()
    };
    let expected = Annotation::Numbers((0..1000).map(|row| Some(row.into())).collect());
    assert_eq!(read("", 999, "999").unwrap().study.annotations()[0].1, expected);
    assert_eq!(read("c", 999, "c").unwrap_err().kind(), ReadErrorKind::Limit);
    for (prefix, rows, slip) in [("", 999, "9o"), ("0.", 3, "#DIV/0!"), ("", 2, "inf")] {
        assert_eq!(read(prefix, rows, slip).unwrap_err().line(), Some(rows as u64 + 2));
    }
}
