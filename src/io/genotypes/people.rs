//! The people of a genotype file, and their division into cases and controls.

use crate::io::error::{Fault, ReadErrorKind, quote};
use crate::io::summary::ReadSummary;
use crate::io::text::value::Notation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sex {
    Male,
    Female,
    Unknown,
}

#[derive(Debug, Clone)]
pub(super) struct Person {
    /// `None` in a VCF.
    pub family: Option<String>,
    pub id: String,
    pub sex: Sex,
}

/// A person's group, which also indexes the pair of counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    Case,
    Control,
}

/// A phenotype as written. What 0 and 1 mean depends on the rest of the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Code {
    Missing,
    Number(u8),
    Word(Group),
}

impl Code {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        if text.eq_ignore_ascii_case("case") {
            return Ok(Self::Word(Group::Case));
        } else if text.eq_ignore_ascii_case("control") {
            return Ok(Self::Word(Group::Control));
        }
        let cause = match (Notation { decimal_comma: true }).number("the phenotype", text) {
            Ok(None | Some(-9.0)) => return Ok(Self::Missing),
            Ok(Some(value @ (0.0 | 1.0 | 2.0))) => return Ok(Self::Number(value as u8)),
            Ok(Some(_)) => {
                "so it is quantitative, and genotypes are counted only in cases and controls; \
                 run a GWAS tool such as `plink2 --glm` and give its results instead"
            }
            Err(_) => "but controls and cases must be 1 and 2, 0 and 1, or control and case",
        };
        Err(ReadErrorKind::Phenotype.because(format!("the phenotype is {}, {cause}", quote(text))))
    }
}

/// Each person's group. `file` holds every code of the file, matched to a person or not.
pub(super) fn groups(
    people: &[Code],
    file: &[Code],
    summary: &mut ReadSummary,
) -> Result<Vec<Option<Group>>, Fault> {
    let zero_one = file.contains(&Code::Number(0)) && !file.contains(&Code::Number(2));
    let group = |code: &Code| match (*code, zero_one) {
        (Code::Word(group), _) => Some(group),
        (Code::Number(2), _) | (Code::Number(1), true) => Some(Group::Case),
        (Code::Number(1), false) | (Code::Number(0), true) => Some(Group::Control),
        _ => None,
    };
    let groups: Vec<_> = people.iter().map(group).collect();
    let count = |group| groups.iter().filter(|&&other| other == group).count();
    let (cases, controls, missing) =
        (count(Some(Group::Case)), count(Some(Group::Control)), count(None));
    let coding = match zero_one {
        _ if !file.iter().any(|code| matches!(code, Code::Number(_))) => "",
        true => " (0 is a control, 1 a case)",
        false => " (1 is a control, 2 a case, 0 missing)",
    };
    let found =
        format!("{cases} cases, {controls} controls and {missing} people with neither{coding}");
    if cases == 0 || controls == 0 {
        let lacking = if cases == 0 { "cases" } else { "controls" };
        let cause = format!("the study has no {lacking}: {found}; give a phenotype file with both");
        return Err(ReadErrorKind::Phenotype.because(cause));
    }
    summary.notes.push(format!("The study has {found}."));
    Ok(groups)
}
