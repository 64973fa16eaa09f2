use std::io::Write;

use bayes_gwas::io::ReadErrorKind;

use crate::files::*;

const CLEAN: &str = "id\tchr\tpos\tgene\tz\nrs1\t1\t1000\tA\t-1.5\nrs2\tX\t20\tB\t2.25\n";

fn bgzip_block(content: &str) -> Vec<u8> {
    let mut block = flate2::GzBuilder::new()
        .extra(*b"BC\x02\0\x1b\0")
        .operating_system(255)
        .write(Vec::new(), flate2::Compression::default());
    block.write_all(content.as_bytes()).unwrap();
    block.finish().unwrap()
}

#[test]
fn a_file_as_people_save_it_reads_like_the_clean_one() {
    let quoted = |line: &str| format!("\"{}\"\n", line.replace('\t', "\" \""));
    let saved = [
        CLEAN.replace('\t', ","),
        CLEAN.replace('\t', " , "),
        CLEAN.replace('\t', "   "),
        CLEAN.replace('\t', ";").replace('.', ","),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\t\t\n\n\t\t\t\t\n"),
        CLEAN.replace("1000", "1,000").replace('-', "−"),
        CLEAN.replace("id\tchr", "#ID\tCHR"),
        CLEAN.replace("rs2", "id\tchr\tpos\tgene\tz\n# second part\nrs2"),
        CLEAN.lines().map(quoted).collect(),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}"),
        format!("SNP and p values, 2024\n\n{CLEAN}"),
    ];
    let clean = read(CLEAN);
    for text in saved {
        assert_eq!(read(&text), clean, "{text:?}");
    }
    let utf16 =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(read(utf16), clean);
    assert_eq!(read(gzip(CLEAN)), clean);
    assert_eq!(read([&CLEAN[..25], &CLEAN[25..], ""].map(bgzip_block).concat()), clean);
}

#[test]
fn ids_stay_text() {
    let study = read("id,z\n\"a,\"\"b\"\"\",1\n\"><b>,1\n007,1\n#7,1\n=é,1");
    assert_eq!(ids(&study), ["a,\"b\"", "\"><b>", "007", "#7", "=é"]);
}

#[test]
fn an_ambiguous_comma_is_refused() {
    assert!(refusal("id\tln_bf\na\t1,234").message().contains("ambiguous"));
    assert_eq!(z(&read("id;z\na;1,234")), [1.234]);
}

#[test]
fn line_numbers_hold_across_blocks() {
    for padding in 0..7 {
        let text = format!("id z{}\r\n{}b x\r\n", " ".repeat(padding), "ab 1\r\n".repeat(100_000));
        assert_eq!(refusal(text).line(), Some(100_002));
    }
}

#[test]
fn a_cut_compressed_file_is_refused() {
    let whole = gzip(CLEAN);
    for length in 2..whole.len() {
        assert_eq!(refusal(&whole[..length]).kind(), ReadErrorKind::Corrupt, "{length}");
    }
    assert!(refusal(bgzip_block(CLEAN)).message().contains("end-of-file block"));
}

#[test]
fn other_files_are_refused_with_the_way_out() {
    for (bytes, way_out) in [
        (&b"\x6c\x1b\x10\x01\0\0\0"[..], "plink2 --pfile"),
        (b"\x14\0\0\0\x14\0\0\0\x01\0\0\0\x01\0\0\0bgen", "plink2 --bgen"),
        (&gzip(b"BCF\x02\x02"), "bcftools view"),
        (b"PK\x03\x04", "CSV"),
        (b"id z\n\xe9 1\n", "UTF-8"),
    ] {
        let error = refusal(bytes);
        assert!(error.kind() == ReadErrorKind::Unsupported && error.message().contains(way_out));
    }
}

#[test]
fn a_line_past_the_limit_is_refused() {
    for length in [(1 << 20) + 1, 5 << 20] {
        let error = refusal(format!("id z\n{}\n", "a".repeat(length)));
        assert_eq!((error.kind(), error.line()), (ReadErrorKind::Limit, Some(2)));
    }
}
