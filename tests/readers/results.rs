use std::f64::consts::LN_10;

use approx::assert_relative_eq;
use bayes_gwas::data::GenotypeCounts;
use bayes_gwas::io::{Column, Format, ReadErrorKind};
use bayes_gwas::{Counts, Statistics};

use crate::files::*;

/// One marker as each tool writes it: rs1 at 7:500, whose allele T lowers the trait with p = 0.05.
/// The estimate over its standard error is −4, so that only the p-value gives z = −1.96.
const TOOLS: &[(Format, Option<f64>, &str)] = &[
    (
        Format::GwasSsf,
        Some(90.0),
        "chromosome base_pair_location effect_allele other_allele beta standard_error neg_log_10_p_value rsid variant_id n\n7 500 T C -0.4 0.1 1.30103 rs1 7_500_C_T 90",
    ),
    (
        Format::GwasSsf,
        None,
        "hm_rsid hm_chrom hm_pos hm_effect_allele hm_beta hm_odds_ratio variant_id effect_allele beta p_value\nrs1 7 500 T NA 0.67032 old C 0.4 0.05",
    ),
    (
        Format::Plink1,
        None,
        " CHR SNP BP A1 F_A F_U A2 CHISQ P OR\n   7  rs1 500 T 0.1 0.2 C 16 0.05 0.67032 ",
    ),
    (
        Format::Plink1,
        Some(90.0),
        "CHR SNP BP A1 TEST NMISS BETA STAT P\n7 rs1 500 T ADD 90 -0.4 -4 0.05\n7 rs1 500 T SEX 90 1 9 1e-9",
    ),
    (
        Format::Plink2,
        Some(90.0),
        "#CHROM POS ID REF ALT A1 TEST OBS_CT OR LOG(OR)_SE Z_STAT LOG10_P ERRCODE\n7 500 rs1 T C T ADD 90 0.67032 0.1 -4 1.30103 .",
    ),
    (
        Format::Regenie,
        Some(90.0),
        "CHROM GENPOS ID ALLELE0 ALLELE1 A1FREQ N TEST BETA SE CHISQ LOG10P EXTRA\n7 500 rs1 C T 0.1 90 ADD -0.4 0.1 16 1.30103 NA",
    ),
    (
        Format::Saige,
        Some(90.0),
        "CHR POS MarkerID Allele1 Allele2 AF_Allele2 BETA SE Tstat var p.value p.value.NA N_case N_ctrl\n7 500 rs1 C T 0.1 -0.4 0.1 -40 100 0.05 6e-5 30 60",
    ),
    (
        Format::BoltLmm,
        None,
        "SNP CHR BP GENPOS ALLELE1 ALLELE0 BETA SE P_BOLT_LMM_INF P_BOLT_LMM\nrs1 7 500 0.25 T C -0.4 0.1 6.3E-05 5.0E-02",
    ),
    (
        Format::Metal,
        None,
        "Chromosome Position MarkerName Allele1 Allele2 Effect StdErr log(P)\n7 500 rs1 T C -0.4 0.0000 -1.30103",
    ),
    (
        Format::FinnGen,
        None,
        "#chrom pos ref alt rsids nearest_genes pval mlogp beta sebeta\n7 500 C T rs1,rs9 A,B 0.05 1.30103 -0.4 0.1",
    ),
    (
        Format::Gemma,
        None,
        "chr rs ps n_miss allele1 allele0 af beta se p_wald p_lrt\n7 rs1 500 3 T C 0.1 -0.4 0.1 0.05 0.5",
    ),
    (
        Format::FastGwa,
        Some(90.0),
        "CHR SNP POS A1 A2 N AF1 T SE_T P_noSPA BETA SE P CONVERGE\n7 rs1 500 T C 90 0.1 -40 10 6e-5 -0.4 0.1 0.05 1",
    ),
    (Format::Table, None, "RSID Chr BP EffectAllele B SE Pval\nrs1 chr7 5e+02 T -0.4 0.1 0.05"),
    (
        Format::GwasVcf,
        Some(90.0),
        "##fileformat=VCFv4.2\n##FORMAT=<ID=ES,Number=A>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tt\n7\t500\trs1\tC\tT\t.\tPASS\t.\tES:SE:LP:SS\t-0.4:0.1:1.30103:90",
    ),
];

#[test]
fn every_tool_gives_the_same_marker() {
    for &(format, people, text) in TOOLS {
        let loaded = Folder::new().reader(text).read().unwrap();
        let study = &loaded.study;
        assert_eq!(loaded.summary.format, format, "{text}");
        assert_eq!((ids(study), z(study)), (vec!["rs1"], vec![-1.96]), "{text}");
        assert_eq!(places(study), ["7:500"], "{text}");
        assert_eq!(labels(study.alleles().unwrap()), ["T"], "{text}");
        assert_eq!(study.sample_sizes().map(|sizes| sizes[0]), people, "{text}");
        assert_relative_eq!(study.reported_effects().unwrap()[0].unwrap(), -0.4, epsilon = 1e-6);
        assert!(study.annotations().is_empty() && study.genes().is_none());
    }
}

#[test]
fn p_values_below_the_range_of_f64_keep_their_size() {
    let study = read("id p\na 1e-2134\nb 2.5E-320\nc 1.0E+00");
    let Statistics::Effects(effects) = study.statistics() else { panic!() };
    assert_relative_eq!(effects[0].ln_p(), -2134.0 * LN_10, max_relative = 1e-12);
    assert_relative_eq!(effects[1].ln_p(), 2.5_f64.ln() - 320.0 * LN_10, max_relative = 1e-12);
    assert_eq!(effects[2].z(), 0.0);
}

#[test]
fn a_p_value_at_zero_or_clamped_gives_way_to_another_statistic() {
    for p in ["0", "0.0E+00", "2.22507e-308", "5e-324", "1e-300", "<1e-50", "2.2e-16", "1e-200"] {
        assert_eq!(z(&read(format!("id beta se p\na -0.6 0.01 {p}"))), [-60.0], "{p}");
    }
    assert_eq!(z(&read("id beta se p\na -0.6 0.01 1e-20")), [-9.336]);
    assert_eq!(z(&read("id pval mlogp\na 0 20")), [9.336]);
    let saige = "MarkerID Allele2 BETA SE Tstat var p.value\na T -1 0 -500 100 0";
    assert_eq!(z(&read(saige)), [-50.0]);
}

#[test]
fn a_zero_p_value_alone_is_kept_at_its_bound_with_a_warning() {
    let loaded = Folder::new().reader("id p\na 0\nb 0.0000").read().unwrap();
    assert_eq!(z(&loaded.study), [38.485, 4.056]);
    assert_eq!(loaded.summary.warnings.len(), 1);
}

#[test]
fn failed_and_missing_rows_are_counted_by_reason() {
    let plink = read(
        "ID A1 TEST OBS_CT P ERRCODE\na T ADD 9 0.5 .\na T AGE 9 0.1 .\n\
         b T ADD 9 0.5 UNFINISHED\nc T ADD 9 NA .\na G ADD 9 0.2 .",
    );
    assert_eq!(ids(&plink), ["a", "a"]);
    let other_test = ("row for a covariate or another test", 1);
    assert_eq!(dropped(&plink), [("missing statistic", 1), other_test, ("test failed", 1)]);
    let regenie = read(
        "CHROM GENPOS ID ALLELE0 BETA SE LOG10P EXTRA\n1 1 a C 1 1 1 NA\n\
         1 2 b C 9 1 NA TEST_FAIL\n1 3 c C 9 1 -nan NA",
    );
    assert_eq!(dropped(&regenie), [("missing statistic", 1), ("test failed", 1)]);
}

#[test]
fn gaps_in_optional_columns_lose_no_row() {
    let empty = read("id chr pos gene n ld_weight p beta se\na NA NA NA NA NA #NA 1 0.5");
    assert_eq!((z(&empty), empty.sample_sizes(), empty.positions()), (vec![2.0], None, None));
    let few = read("id z n\na 1 10\nb 1 NA\nc 1 20\nd 1 90");
    assert_eq!(few.sample_sizes().unwrap(), [10.0, 20.0, 20.0, 90.0]);
}

#[test]
fn ids_and_positions_stand_in_for_each_other() {
    assert_eq!(ids(&read("chr pos z\n2 1.6e+07 1")), ["2:16000000"]);
    assert_eq!(ids(&read("chr,pos,rsid,variant_id,z\n2,5,,v,1\n2,6,,,1")), ["v", "2:6"]);
    assert_eq!(places(&read("id z\n1:50:A:C 1\nchrX_7 1\nrs1 1")), ["1:50", "X:7", "-"]);
    assert_eq!(places(&read("chr rs ps p_wald\n-9 a -9 1\n1.0 b 4 1")), ["-", "1:4"]);
}

#[test]
fn chromosome_25_is_mt_in_gwas_ssf_and_xy_elsewhere() {
    let ssf = read("chromosome base_pair_location p_value\n23 5 1\n25 5 1");
    assert_eq!(places(&ssf), ["X:5", "MT:5"]);
    assert_eq!(places(&read("CHR BP P\n25 5 1\n26 5 1")), ["XY:5", "MT:5"]);
}

#[test]
fn counts_and_bayes_factors_are_taken_as_they_are() {
    let own = read(
        "id gene ld_weight case_count case_total control_count control_total\na G 0.5 1 9 2 8",
    );
    assert_eq!(own.statistics(), &Statistics::Counts(vec![Counts::new(1, 9, 2, 8).unwrap()]));
    assert_eq!((own.genes().unwrap().get(0), own.ld_weights()), (Some("G"), Some(&[0.5][..])));
    assert_eq!(
        read("id p ln_bf\na 1 -900").statistics(),
        &Statistics::LnBayesFactors(vec![-900.0])
    );
    let model =
        read("CHR SNP A1 TEST AFF UNAFF P\n1 a T GENO 1/2/3 4/5/6 NA\n1 a T TREND 4/8 13/17 0.5");
    let counts = GenotypeCounts::new([3, 2, 1], [6, 5, 4]).unwrap();
    assert_eq!(model.statistics(), &Statistics::GenotypeCounts(vec![counts]));
}

#[test]
fn a_named_column_wins_over_a_recognised_one() {
    let folder = Folder::new();
    let reader = folder.reader("name p z_b p_b beta se\na 0.5 3 0.05 1 1\nb 0.5 3 NA 1 1");
    let reader = reader.column(Column::Id, "name");
    assert_eq!(z(&reader.clone().column(Column::Z, "Z_B").read().unwrap().study), [3.0, 3.0]);
    assert_eq!(z(&reader.clone().column(Column::P, "p_b").read().unwrap().study), [1.96]);
    let error = reader.column(Column::P, "p_c").read().unwrap_err();
    assert!(error.kind() == ReadErrorKind::Columns && error.message().contains("\"z_b\""));
}

#[test]
fn impossible_values_are_refused_with_their_line() {
    let counts = "id case_count case_total control_count control_total";
    for (text, cause) in [
        ("id p\na 1\nb 1.5", "\"1.5\""),
        ("id p\na 1\nb -1e-400", "\"-1e-400\""),
        ("id z\na 1\nb two", "\"two\""),
        ("id beta se\na 1 1\nb 1 -1", "\"-1\""),
        ("id z pos\na 1 1\nb 1 1.5", "\"1.5\""),
        ("id ln_bf\na 1\nb inf", "inf"),
        ("id z ld_weight\na 1 1\nb 1 0", "ld_weight is 0"),
        ("id z n\na 1 1\nb 1", "this row has 2"),
        (&format!("{counts}\na 1 2 1 2\nb 3 2 1 2"), "case_count is 3"),
    ] {
        let error = refusal(text);
        assert_eq!((error.kind(), error.line()), (ReadErrorKind::Corrupt, Some(3)), "{text}");
        assert!(error.message().contains(cause), "{error}");
    }
    assert!(refusal(format!("{counts}\na 0 0 1 2")).message().contains("no cases"));
    assert_eq!(refusal("id z\na NA").kind(), ReadErrorKind::NoMarkers);
    assert!(refusal("id z z\na 1 2").message().contains("two columns"));
}

#[test]
fn a_filter_needs_its_column() {
    let folder = Folder::new();
    let reader = folder.reader("id z eaf\na 1 0.95\nb 1 0.96\nc 1 0.01\nd 1 NA");
    assert_eq!(ids(&reader.clone().min_allele_frequency(0.05).read().unwrap().study), ["a", "d"]);
    assert_eq!(
        reader.clone().min_call_rate(0.9).read().unwrap_err().kind(),
        ReadErrorKind::Columns
    );
    assert_eq!(reader.min_call_rate(95.0).read().unwrap_err().kind(), ReadErrorKind::Setting);
}

#[test]
fn one_of_several_gwas_vcf_traits_must_be_chosen() {
    let folder = Folder::new();
    let reader = folder.reader(
        "##fileformat=VCFv4.2\n##FORMAT=<ID=ES,Number=A>\n\
         #CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tone\ttwo\n\
         1\t5\t.\tC\tT,G\t.\t.\t.\tES:SE:LP\t.\t1,-5:1,0.1:.,999999\n",
    );
    assert_eq!(reader.read().unwrap_err().kind(), ReadErrorKind::Columns);
    assert_eq!(z(&reader.phenotype_column("two").read().unwrap().study), [1.0, -50.0]);
}
