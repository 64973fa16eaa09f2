//! Reads a phenotype file: `FID IID value` or `IID value`, with or without a header.

use std::collections::HashMap;
use std::path::Path;

use super::people::{self, Code, Group, Person};
use crate::io::column::{find_heading, key};
use crate::io::error::{InFile, ReadErrorKind, Result, list, quote};
use crate::io::summary::{MatchKind, ReadSummary};
use crate::io::text::{Fields, Header, Lines, Table};

const FAMILY_KEYS: [&str; 3] = ["fid", "familyid", "family"];
const PERSON_KEYS: [&str; 5] = ["iid", "individualid", "sampleid", "sample", "id"];

/// The places of a phenotype file's columns.
struct Layout {
    family: Option<usize>,
    person: usize,
    value: usize,
}

/// For each individual id, the families that have it and their codes.
type Entries = HashMap<String, Vec<(Option<String>, Code)>>;

pub(super) fn read_phenotypes(
    path: &Path,
    column: Option<&str>,
    people: &[Person],
    summary: &mut ReadSummary,
) -> Result<Vec<Option<Group>>> {
    let (mut table, layout) = open(path, column)?;
    let (mut entries, mut file) = (HashMap::new(), Vec::new());
    let mut by_id = Entries::new();
    while table.advance()? {
        let row = &table.row;
        if row.len() <= layout.value {
            let cause = format!("the row has {} fields, and so no phenotype", row.len());
            return Err(table.error(ReadErrorKind::Corrupt.because(cause)));
        }
        let code = Code::parse(row.get(layout.value)).map_err(|fault| table.error(fault))?;
        let (family, id) = (layout.family.map(|place| row.get(place)), row.get(layout.person));
        // PLINK joins the two ids in this way when it writes a VCF.
        let joined = format!("{}_{id}", family.unwrap_or_default());
        match entries.insert(joined, code) {
            Some(earlier) if earlier != code => {
                let cause = format!("{} has another phenotype on an earlier line", quote(id));
                return Err(table.error(ReadErrorKind::Phenotype.because(cause)));
            }
            Some(_) => {}
            None => by_id.entry(id.into()).or_default().push((family.map(Into::into), code)),
        }
        file.push(code);
    }

    let mut namesakes = HashMap::<&str, usize>::new();
    people.iter().for_each(|person| *namesakes.entry(&person.id).or_default() += 1);
    let find = |person: &Person| {
        let joined = match &person.family {
            Some(family) => entries.get(&format!("{family}_{}", person.id)),
            None => entries.get(&person.id),
        };
        let vague =
            |family: &Option<String>| family.as_ref().is_none_or(|f| f == "0" || *f == person.id);
        joined.copied().or_else(|| match by_id.get(&person.id)?.as_slice() {
            [(family, code)] if namesakes[&*person.id] == 1 => {
                (vague(family) || vague(&person.family)).then_some(*code)
            }
            _ => None,
        })
    };
    let found: Vec<_> = people.iter().map(find).collect();
    let matched = found.iter().flatten().count();
    if matched == 0 {
        let example = list(people.iter().take(1).flat_map(|p| p.family.iter().chain([&p.id])));
        let cause = format!("none of the study's people is here; its first has the ids {example}");
        return Err(ReadErrorKind::Mismatch.because(cause).in_file(path));
    }
    summary.matched(MatchKind::Phenotypes, path, matched, people.len());
    let codes: Vec<_> = found.into_iter().map(|code| code.unwrap_or(Code::Missing)).collect();
    people::groups(&codes, &file, summary).in_file(path)
}

fn open(path: &Path, column: Option<&str>) -> Result<(Table, Layout)> {
    let lines = Lines::open(path)?;
    let known = |key: &str| FAMILY_KEYS.contains(&key) || PERSON_KEYS.contains(&key);
    let (table, headings, family, person) = if let Some(header) = Header::find(&lines, 1, known) {
        let table = Table::with_header(lines, header)?;
        let headings = table.headings.clone();
        let find =
            |keys: &[&str]| keys.iter().find_map(|k| headings.iter().position(|h| key(h) == *k));
        let (family, person) = (find(&FAMILY_KEYS), find(&PERSON_KEYS).unwrap_or(1));
        (table, headings, family, person)
    } else {
        let numeric =
            |text: &str| Code::parse(text).is_ok() || text.replace(',', ".").parse::<f64>().is_ok();
        let data = |row: &Fields| row.filled() > 1 && numeric(row.get(row.filled() - 1));
        let table = Table::from_first_row(lines, data, "a person's ids and a phenotype")?;
        let width = table.preview().take(100).map(|row| row.filled()).max().unwrap_or(0);
        let numbers = (1..=width).map(|number| number.to_string()).collect();
        (table, numbers, (width > 2).then_some(0), usize::from(width > 2))
    };

    let is_value = |&place: &usize| place != person && Some(place) != family;
    let values: Vec<_> = (0..headings.len()).filter(is_value).collect();
    let value = match (column, values.as_slice()) {
        (Some(name), _) => find_heading(&headings, name),
        (None, &[only]) => Some(only),
        (None, _) => {
            ["phenotype", "pheno", "status"].iter().find_map(|name| find_heading(&headings, name))
        }
    };
    let Some(value) = value else {
        let names = list(values.iter().map(|&place| &headings[place]));
        let cause = format!("name one of these columns as the phenotype column: {names}");
        return Err(ReadErrorKind::Columns.because(cause).in_file(path));
    };
    Ok((table, Layout { family, person, value }))
}
