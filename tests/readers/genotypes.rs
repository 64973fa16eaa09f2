use bayes_gwas::Statistics;
use bayes_gwas::data::{GenotypeCounts, GroupGenotypes};
use bayes_gwas::io::{LoadedStudy, ReadErrorKind, StudyReader};
use proptest::prelude::*;

use crate::files::*;

const VCF: &str =
    "##fileformat=VCFv4.3\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT p0 p1 f_p2 p3\n";

fn counts(loaded: &LoadedStudy) -> Vec<[GroupGenotypes; 2]> {
    let Statistics::GenotypeCounts(all) = loaded.study.statistics() else { panic!("not counts") };
    all.iter().map(|marker: &GenotypeCounts| [marker.cases(), marker.controls()]).collect()
}

fn group(diploid: [u32; 3], haploid: [u32; 2]) -> GroupGenotypes {
    GroupGenotypes { diploid, haploid }
}

/// Each marker's calls in the panel, or `-` if the panel lacks it.
fn panel(loaded: &LoadedStudy) -> Vec<String> {
    let calls = |marker| match loaded.genotypes().unwrap().genotypes(marker).unwrap() {
        Some(calls) => calls.copies().map(|c| c.map_or('.', |c| (b'0' + c).into())).collect(),
        None => "-".into(),
    };
    (0..loaded.study.markers()).map(calls).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn bit_counts_equal_a_count_by_person(people in prop::collection::vec(("[12.]", "[012.]"), 0..400)) {
        let people = [vec![("1".into(), "0".into()), ("2".into(), "1".into())], people].concat();
        let (phenotypes, calls): (String, String) = people.iter().cloned().unzip();
        let folder = Folder::new();
        let bed = folder.plink("s", &fam("0", &phenotypes), &[("1 a 0 5 T C", calls.as_str()); 2]);
        let loaded = StudyReader::new(bed).read().unwrap();
        let count = |group: &str, call: &str| people.iter().filter(|p| p.0 == group && p.1 == call).count() as u32;
        let expected = ["2", "1"].map(|group| ["0", "1", "2"].map(|call| count(group, call)).into());
        prop_assert_eq!(counts(&loaded), [expected; 2]);
        let phenotyped: String = people.iter().filter(|p| p.0 != ".").map(|p| p.1.as_str()).collect();
        prop_assert_eq!(&panel(&loaded)[1], &phenotyped);
    }
}

#[test]
fn haploid_calls_count_as_one_allele() {
    // The cases are three men, a woman and one of unknown sex; the control is a man.
    let lines = ["23 x 0 5 T C", "Y y 0 5 T C", "26 m 0 5 T C", "25 par 0 5 T C", "0 u 0 0 T C"];
    let folder = Folder::new();
    let bed = folder.plink("s", &fam("111201", "222221"), &lines.map(|line| (line, "210220")));
    let loaded = StudyReader::new(bed).read().unwrap();
    let cases: Vec<_> = counts(&loaded).iter().map(|marker| marker[0]).collect();
    let (none, diploid) = ([0; 3], [1, 1, 3].into());
    assert_eq!(
        cases,
        [group([0, 0, 2], [1, 1]), group(none, [1, 2]), group(none, [1, 3]), diploid, diploid]
    );
    assert_eq!(places(&loaded.study), ["X:5", "Y:5", "MT:5", "XY:5", "-"]);
}

#[test]
fn a_phenotype_file_replaces_the_fam_in_either_coding() {
    let folder = Folder::new();
    let bed = folder.plink("s", &fam("0", "7777"), &[("1 a 0 5 T C", "2100")]);
    for text in [
        "f p0 2\nf p1 1\nf p2 0\nf p3 -9\nf stranger 2",
        "FID IID y\nf p1 0\nf p0 1\nf p2 NA",
        "#IID,status\r\np0,Case\r\np1,control\r\np2,\r\n",
        "0\tp0\t2\n0\tp1\t1\nother\tp2\t1",
    ] {
        let loaded = StudyReader::new(&bed).phenotypes(folder.file("p", text)).read().unwrap();
        assert_eq!(counts(&loaded), [[[0, 0, 1].into(), [0, 1, 0].into()]], "{text}");
    }
}

#[test]
fn unusable_phenotypes_are_refused_with_the_cause() {
    let folder = Folder::new();
    let bed = folder.plink("s", &fam("0", "11"), &[("1 a 0 5 T C", "21")]);
    assert!(StudyReader::new(&bed).read().unwrap_err().message().contains("no cases"));
    let with = |text| StudyReader::new(&bed).phenotypes(folder.file("p", text));
    for (text, cause) in [
        ("f p0 1\nf p1 0.37", "run a GWAS tool"),
        ("f p0 2\nf p1 2", "no controls"),
        ("f q0 1\nf q1 2", "none of the study's people"),
        ("f p0 1\nf p0 2", "another phenotype"),
        ("FID IID sex cc\nf p0 1 1\nf p1 2 0", "\"sex\", \"cc\""),
    ] {
        let error = with(text).read().unwrap_err();
        assert!(error.message().contains(cause) && error.path().ends_with("p"), "{error}");
    }
    let chosen = with("FID IID sex cc\nf p0 1 1\nf p1 2 0").phenotype_column("cc").read().unwrap();
    assert_eq!(counts(&chosen)[0][0], [0, 0, 1].into());
}

#[test]
fn a_bed_of_the_wrong_length_is_refused_and_a_compressed_one_is_read() {
    let folder = Folder::new();
    let bed = folder.plink("s", &fam("0", "12121"), &[("1 a 0 5 T C", "2101."); 2]);
    let (whole, bytes) = (StudyReader::new(&bed).read().unwrap(), std::fs::read(&bed).unwrap());
    let unpacked = StudyReader::new(folder.file("s.bed.gz", gzip(&bytes))).read().unwrap();
    assert_eq!((&unpacked.study, panel(&unpacked)), (&whole.study, panel(&whole)));
    for bytes in [&bytes[..5], &bytes.repeat(2)] {
        let error = StudyReader::new(folder.file("s.bed", bytes)).read().unwrap_err();
        assert_eq!((error.kind(), error.path()), (ReadErrorKind::Corrupt, bed.as_path()));
    }
}

#[test]
fn filters_are_off_by_default_and_keep_the_panel_in_step() {
    let folder = Folder::new();
    let markers = [("1 a 0 1 T C", "2222"), ("1 b 0 2 T C", "1.1."), ("1 c 0 3 T C", "2221")];
    let reader = StudyReader::new(folder.plink("s", &fam("0", "1212"), &markers));
    assert_eq!(reader.read().unwrap().study.markers(), 3);
    let loaded = reader.min_allele_frequency(0.125).min_call_rate(0.95).read().unwrap();
    assert_eq!((ids(&loaded.study), panel(&loaded)), (vec!["c"], vec!["2221".into()]));
    assert_eq!(dropped(&loaded.study), [("low call rate", 1), ("low minor allele frequency", 1)]);
}

#[test]
fn a_vcf_gives_a_marker_for_each_alternate_allele() {
    let folder = Folder::new();
    let phenotypes = folder.file("p", "f p0 2\nf p1 2\nf p2 1\nf p3 1");
    let read = |records: &str| {
        folder.reader(format!("{VCF}{records}").replace(' ', "\t")).phenotypes(&phenotypes).read()
    };
    let loaded = read(
        "1 5 a C T,G . PASS . GT:DP 0/1:9 1|2:9 ./1:9 2/2\n1 6 b C T . LowQual . GT 0/0 0/0 0/0 0/0\n\
         X 7 . C T . . . GT 1 0/1 0 1/1\n",
    )
    .unwrap();
    assert_eq!(ids(&loaded.study), ["a", "a", "X:7"]);
    assert_eq!(labels(loaded.study.alleles().unwrap()), ["T", "G", "T"]);
    assert_eq!(panel(&loaded), ["11.0", "01.2", "2102"]);
    assert_eq!(counts(&loaded)[0], [[0, 2, 0].into(), [1, 0, 0].into()]);
    assert_eq!(counts(&loaded)[2], [group([0, 1, 0], [0, 1]), group([0, 0, 1], [1, 0])]);
    assert_eq!(dropped(&loaded.study), [("failed a VCF filter", 1)]);
    for calls in ["0/1 0/1 0/1", "0/1 0/1 0/1 0/1 0/1", "0/1 0/1 0/1 0/", "0/2 0/1 0/1 0/1"] {
        let error = read(&format!("1 5 a C T . . . GT {calls}")).unwrap_err();
        assert_eq!((error.kind(), error.line()), (ReadErrorKind::Corrupt, Some(3)), "{calls}");
    }
}

#[test]
fn a_reference_is_matched_by_id_then_by_position_and_allele() {
    let folder = Folder::new();
    let markers = [("1 a 0 10 T C", "01"), ("23 x 0 20 T C", "02"), ("23 y 0 20 G C", "12")];
    let bed = folder.plink("r", &fam("0", "75"), &markers);
    let read = |text| folder.reader(text).ld_reference(&bed).read();
    let loaded = read("id chr pos a1 z\nb chrX 20 G 1\nc 1 11 T 1\na 1 10 C 1\nx 2 5 T 1").unwrap();
    assert_eq!(panel(&loaded), ["12", "-", "01", "-"]);
    assert_eq!((loaded.summary.matches[0].matched, loaded.summary.matches[0].total), (2, 4));

    assert_eq!(places(&read("id z\nx 1\nq 1").unwrap().study), ["X:20", "-"]);
    let other_build = read("id chr pos z\na 1 99 1\nb X 20 1").unwrap();
    assert_eq!(panel(&other_build), ["01", "-"]);
    assert!(other_build.summary.warnings[0].contains("genome build"));
    assert_eq!(read("id z\nq 1").unwrap_err().kind(), ReadErrorKind::Mismatch);
}
