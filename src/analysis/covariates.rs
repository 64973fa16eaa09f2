//! Annotations as covariates.

use std::collections::BTreeMap;

use crate::data::{Annotation, Labels, Study};
use crate::error::{Error, Result};
use crate::evidence::Covariates;

/// The covariates of the markers at `indices`, and how each was coded.
pub(super) fn from_annotations(
    study: &Study,
    indices: &[usize],
    names: Option<&[String]>,
) -> Result<(Covariates, BTreeMap<String, String>)> {
    let all: Vec<_> = study.annotations().iter().map(|(name, _)| name.clone()).collect();
    let (mut covariates, mut codings) = (Covariates::default(), BTreeMap::new());
    for name in names.unwrap_or(&all) {
        let Some((_, annotation)) = study.annotations().iter().find(|(known, _)| known == name)
        else {
            let problem = format!("is not among the study's annotations, which are {all:?}");
            return Err(Error::InvalidCovariate { name: name.clone(), problem });
        };
        let coding;
        (covariates, coding) = match annotation {
            Annotation::Categories(labels) => {
                let used = Labels::from_indices(
                    indices.iter().map(|&j| labels.level_of(j)),
                    labels.levels(),
                );
                (covariates.with_categories(name, &used)?, "classes, against the commonest".into())
            }
            Annotation::Numbers(values) => {
                let (coded, coding) = code_numbers(indices.iter().map(|&j| values[j]));
                (
                    if let Some(coded) = coded {
                        covariates.with_numbers(name, &coded)?
                    } else {
                        covariates
                    },
                    coding,
                )
            }
        };
        codings.insert(name.clone(), coding);
    }
    Ok((covariates, codings))
}

/// A 0/1 column as it is, with 0 for missing; any other standardized, with its mean for missing.
/// A column that never varies is left out: it would only stand in for the genes' levels.
fn code_numbers(values: impl Iterator<Item = Option<f64>> + Clone) -> (Option<Vec<f64>>, String) {
    let present = || values.clone().flatten();
    let (count, missing) =
        (present().count() as f64, values.clone().filter(Option::is_none).count());
    let (coded, coding): (Vec<_>, _) = if present().all(|x| x == 0.0 || x == 1.0) {
        (
            values.map(|x| x.unwrap_or(0.0)).collect(),
            format!("0/1, with {missing} missing taken as 0"),
        )
    } else {
        // Scaling first keeps the squares of huge values finite.
        let scale = present().fold(0.0, |most, x| x.abs().max(most));
        let mean = present().map(|x| x / scale).sum::<f64>() / count;
        let sd = (present().map(|x| (x / scale - mean).powi(2)).sum::<f64>() / count).sqrt();
        let coding = format!(
            "standardized from mean {:?} and standard deviation {:?}, with {missing} missing taken as the mean",
            mean * scale,
            sd * scale
        );
        let standardize = |x: f64| if sd > 1e-12 { (x / scale - mean) / sd } else { 0.0 };
        (values.map(|x| x.map_or(0.0, standardize)).collect(), coding)
    };
    if coded.iter().all(|&x| x == coded[0]) {
        (None, "left out, as it never varies".into())
    } else {
        (Some(coded), coding)
    }
}
