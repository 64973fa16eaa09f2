//! Each kind of file, damaged at random, gives a study or an error, and never a panic.

use bayes_gwas::io::StudyReader;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::files::*;

const VCF: &str = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tp0\tp1\n\
    1\t5\ta\tC\tT,G\t.\t.\t.\tGT\t0/1\t2|0\nX\t9\tb\tC\tT\t.\t.\t.\tGT:DP\t1:3\t./.\n";

/// Each file's name, which gives its part, and a sound content.
const FILES: &[(&str, &str)] = &[
    (
        "input",
        "id\tchr\tpos\tp\tbeta\tse\tn\tgene\tld_weight\na\t1\t5\t1e-400\t1\t2\t9\tG\t1\nb\t1\t9\t0\t1\t0\tNA\t\t\n",
    ),
    ("input", "\"SNP\";\"or\";\"se\";log10p\n\"a\";1,5;2;3\n1:5;0;1;NA\n"),
    ("input", "id,case_count,case_total,control_count,control_total\na,1,2,3,4\n"),
    ("input", "SNP TEST AFF UNAFF\na GENO 1/2/3 4/5/6\n"),
    (
        "input",
        "##fileformat=VCFv4.2\n##FORMAT=<ID=ES,\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tt\n1\t5\ta\tC\tT\t.\t.\t.\tES:SE:LP\t1:2:3\n",
    ),
    ("calls", VCF),
    ("reference", VCF),
    ("s.bed", "\x6c\x1b\x01\x0e\x08"),
    ("s.bim", "1 a 0 5 T C\n23 b 0 9 T C\n"),
    ("s.fam", "f p0 0 0 1 1\nf p1 0 0 2 2\n"),
    ("phenotypes", "FID IID y\nf p0 1\nf p1 0\n"),
    ("phenotypes", "f p0 1\nf p1 2\n"),
    ("genes", "1 1 9 A\n1 4 5 B\nX 1 20 A\n"),
    ("genes", "chr,start,end,name\n1,1,9,A\n"),
    ("genes", "7\t1\t1\t9\t+\tA\n"),
    ("genes", "1\tx\tgene\t1\t9\t.\t+\t.\tgene_id \"A\"; tag \"b\"; tag \"c\";\n"),
    ("genes", "1\tx\texon\t1\t9\t.\t+\t.\tgene=A%2C,B;Parent=t\n"),
    ("annotations", "id class x\na u 1\nb v 0.5\n"),
    ("annotations", "chr1\t0\t9\tu\nchrX\t3\t9\tv\n"),
];

const PIECES: &[&str] = &[
    "",
    "\t",
    " ",
    "\n",
    "\r",
    ",",
    ";",
    "\"",
    "\"\"",
    "#",
    ".",
    "-",
    "0",
    "NA",
    "é",
    "\u{a0}",
    "/",
    "%",
    "=",
    "\\",
    "inf",
    "<",
    "e-999999999999",
    "e308",
    "4294967295",
    "99999999999999999999",
];

/// Reads a study in which the file `name` has this content. Returns whether it was accepted.
fn accepts(name: &str, content: &[u8]) -> bool {
    let folder = Folder::new();
    let bed = folder.plink("s", &fam("12", "12"), &[("1 a 0 5 T C", "10"), ("X b 0 9 T C", "21")]);
    let (path, plain) = (folder.file(name, content), StudyReader::new(&bed));
    let reader = match name {
        "input" => StudyReader::new(path).ld_reference(bed),
        "calls" => StudyReader::new(path).phenotypes(folder.file("p", "p0 1\np1 2")),
        "reference" => plain.ld_reference(path),
        "phenotypes" => plain.phenotypes(path),
        "genes" => plain.genes(path).flank(u32::MAX),
        "annotations" => plain.annotations(path),
        _ => plain,
    };
    let Ok(loaded) = reader.read() else { return false };
    let panel = loaded.genotypes().unwrap();
    assert!((0..loaded.study.markers()).all(|marker| panel.genotypes(marker).is_ok()));
    true
}

#[test]
fn the_files_are_sound_before_the_damage() {
    for (name, content) in FILES {
        assert!(accepts(name, content.as_bytes()), "{content}");
    }
}

proptest! {
    #![proptest_config(seeded(2500))]

    #[test]
    fn no_bytes_make_a_reader_panic(
        (name, content) in select(FILES),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![4 => 0..3_usize, 1 => 0..200_usize], prop_oneof![
            6 => select(PIECES).prop_map(Vec::from),
            1 => prop::collection::vec(any::<u8>(), 0..30),
        ]), 1..4),
        compressed in prop::bool::weighted(0.1),
    ) {
        let mut bytes = if compressed { gzip(content) } else { content.into() };
        for (place, removed, added) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), added);
        }
        accepts(name, &bytes);
    }
}
