use bayes_gwas::io::{LoadedStudy, ReadError, ReadErrorKind};
use proptest::prelude::*;

use crate::files::*;

/// Markers at these places, given the genes of `file`.
fn load(places: &str, file: &str, flank: u32) -> Result<LoadedStudy, ReadError> {
    let rows: String = places.split(' ').map(|place| place.replace(':', " ") + " 1\n").collect();
    let folder = Folder::new();
    folder
        .reader(format!("chr pos z\n{rows}"))
        .genes(folder.file("genes", file))
        .flank(flank)
        .read()
}

fn genes(places: &str, file: &str, flank: u32) -> String {
    labels(load(places, file, flank).unwrap().study.genes().unwrap()).join(" ")
}

#[test]
fn every_format_gives_the_same_gene_to_the_base_pair() {
    for file in [
        "1 100 200 A\n",
        "Genes of 2024\n1,100,200,A\r\n",
        "Gene name\tChr\tStart\tEnd\nA\t1\t100\t200\n",
        "79501\t1\t100\t200\t+\tA\n",
        "A 1 100 200\n",
        "chr1\t99\t200\tA\n",
        "#chrom\tstart\tend\tname\n1\t99\t200\tA\n",
        "track name=genes\n1\t99\t200\tA\t0\t+\n",
        "NC_000001.10\tx\tgene\t100\t200\t.\t+\t.\tgene_id \"E1\"; gene_name \"A\";\n",
        "1\tx\texon\t100\t120\t.\t+\t.\tgene_id \"A\"; transcript_id \"t\";\n\
         1\tx\texon\t180\t200\t.\t+\t.\tgene_id \"A\"; transcript_id \"t\";\n",
        "##gff-version 3\n1\tx\tregion\t1\t900\t.\t.\t.\tID=r\n\
         1\tx\tncRNA_gene\t100\t200\t.\t-\t.\tID=gene:E1;Name=%41\n##FASTA\n>1\nACGT\n",
    ] {
        assert_eq!(
            genes("1:99 1:100 1:150 1:200 1:201 2:150 0:150", file, 0),
            "- A A A - - -",
            "{file}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_marker_goes_to_the_nearest_gene_and_then_the_shortest(
        ranges in prop::collection::vec((1..60_u32, 0..25_u32), 1..9),
        flank in 0..8_u32,
    ) {
        let ranges: Vec<_> = ranges.iter().zip('A'..).map(|(&(start, length), name)| (start, start + length, name)).collect();
        let file: String = ranges.iter().rev().map(|(start, end, name)| format!("1 {start} {end} {name}\n")).collect();
        let places: Vec<_> = (1..100).map(|at| format!("1:{at}")).collect();
        let expected: Vec<_> = (1..100_u32).map(|at| {
            let ranked = ranges.iter().map(|&(start, end, name)| (at.abs_diff(at.clamp(start, end)), start > at, end - start, name));
            ranked.min().filter(|best| best.0 <= flank).map_or('-', |best| best.3).to_string()
        }).collect();
        prop_assert_eq!(genes(&places.join(" "), &file, flank), expected.join(" "));
    }
}

#[test]
fn one_name_at_distant_places_is_several_genes() {
    let file =
        "1 10 20 A\n1 50 60 A\n1 5000000 5000010 A\n2 10 20 A\nX 10 20 P\nXY 10 20 P\nY 5 9 P\n";
    assert_eq!(
        genes("1:15 1:30 1:55 1:5000005 2:15", file, 0),
        "A@1:10 - A@1:10 A@1:5000000 A@2:10"
    );
    assert_eq!(genes("1:15 23:15 25:15", file, 0), "A P P");
}

#[test]
fn genes_that_match_nothing_or_are_damaged_are_refused() {
    assert_eq!(load("1:5", "2 1 9 A", 0).unwrap_err().kind(), ReadErrorKind::Mismatch);
    for file in ["1 1 9 A\n1 9 1 B", "1 1 9 A\n1 x 9 B", "1 1 9 A\n1 5"] {
        assert_eq!(load("1:5", file, 0).unwrap_err().line(), Some(2), "{file}");
    }
}

#[test]
fn another_genome_build_is_refused_if_declared_and_flagged_if_only_named() {
    let folder = Folder::new();
    let gtf = folder
        .file("genes", "#!genome-build GRCh38.p14\n1\tx\tgene\t1\t9\t.\t+\t.\tgene_id \"A\";");
    let declared = folder.reader("##reference=hg19\nchr pos z\n1 5 1").genes(&gtf).read();
    assert_eq!(declared.unwrap_err().kind(), ReadErrorKind::Mismatch);
    for (name, warnings) in [("study.hg19.tsv", 1), ("study.hg38.tsv", 0), ("hg19_to_hg38.tsv", 0)]
    {
        let reader = bayes_gwas::io::StudyReader::new(folder.file(name, "chr pos z\n1 5 1"));
        assert_eq!(reader.genes(&gtf).read().unwrap().summary.warnings.len(), warnings, "{name}");
    }
}
