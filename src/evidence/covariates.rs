use std::cmp::Reverse;

use crate::data::Labels;
use crate::error::{Error, Result, each_marker, same_length, within};

/// The most coefficients that a model may have. Each step costs their square or more.
const MAX_COEFFICIENTS: usize = 500;

/// The name of the class of markers that have no label.
const MISSING_CLASS: &str = "(missing)";

/// Marker-level covariates xⱼ, which move each marker's prior on the probit scale.
///
/// ```
/// use bayes_gwas::{Covariates, Labels};
///
/// let covariates = Covariates::default()
///     .with_categories("class", &Labels::new(["intron", "coding", "intron"]))?
///     .with_numbers("conservation", &[-0.3, 1.9, 0.1])?;
/// assert_eq!(covariates.coefficient_names(), ["class=coding", "conservation"]);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Covariates {
    columns: Vec<Column>,
    coefficient_names: Vec<String>,
    classes: Vec<(String, Option<usize>)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Column {
    pub name: String,
    pub first_coefficient: usize,
    pub values: Values,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Values {
    /// 0 for the reference class, and from 1 for the classes with a coefficient.
    Classes(Vec<u16>),
    Numbers(Vec<f32>),
}

impl Column {
    pub(super) fn len(&self) -> usize {
        match &self.values {
            Values::Classes(classes) => classes.len(),
            Values::Numbers(numbers) => numbers.len(),
        }
    }
}

impl Covariates {
    /// Adds a categorical covariate, with one coefficient for each class but the commonest.
    ///
    /// The commonest class is the reference; a tie goes to the first in alphabetical order.
    /// Markers without a label form a class of their own, named `(missing)`.
    ///
    /// # Errors
    /// If the name is taken, the length differs from earlier columns, or the model would have
    /// more than 500 coefficients.
    pub fn with_categories(mut self, name: &str, labels: &Labels) -> Result<Self> {
        let levels = labels.levels();
        let level_of = |marker| labels.level_of(marker).unwrap_or(levels.len());
        let label = |level: usize| levels.get(level).map_or(MISSING_CLASS, String::as_str);
        let mut counts = vec![0_usize; levels.len() + 1];
        (0..labels.len()).for_each(|marker| counts[level_of(marker)] += 1);
        let mut order: Vec<_> = (0..counts.len()).filter(|&level| counts[level] > 0).collect();
        self.check(name, labels.len(), order.len().saturating_sub(1))?;
        order.sort_by_key(|&level| (Reverse(counts[level]), label(level)));

        let first_coefficient = self.coefficient_names.len();
        let mut class_of_level = vec![0; counts.len()];
        for (class, &level) in order.iter().enumerate() {
            class_of_level[level] = class as u16;
            let class_name = format!("{name}={}", label(level));
            let coefficient = class.checked_sub(1).map(|offset| first_coefficient + offset);
            self.coefficient_names.extend(coefficient.map(|_| class_name.clone()));
            self.classes.push((class_name, coefficient));
        }
        let classes = (0..labels.len()).map(|marker| class_of_level[level_of(marker)]).collect();
        let values = Values::Classes(classes);
        self.columns.push(Column { name: name.into(), first_coefficient, values });
        Ok(self)
    }

    /// Adds a numeric covariate, used as it is. The default prior on its coefficient suits 0/1 and
    /// standardized values.
    ///
    /// # Errors
    /// As [`with_categories`](Self::with_categories), or if a value is not within ±10⁶.
    pub fn with_numbers(mut self, name: &str, values: &[f64]) -> Result<Self> {
        self.check(name, values.len(), 1)?;
        each_marker(name, values, |name, x| within(name, x, -1e6, 1e6))?;
        let first_coefficient = self.coefficient_names.len();
        if values.iter().all(|&x| x == 0.0 || x == 1.0) {
            self.classes.push((format!("{name}=0"), None));
            self.classes.push((format!("{name}=1"), Some(first_coefficient)));
        }
        self.coefficient_names.push(name.into());
        let values = Values::Numbers(values.iter().map(|&x| x as f32).collect());
        self.columns.push(Column { name: name.into(), first_coefficient, values });
        Ok(self)
    }

    /// The coefficients' names: a numeric covariate's own, and `covariate=class` for a class.
    pub fn coefficient_names(&self) -> &[String] {
        &self.coefficient_names
    }

    /// Each class of the categorical and 0/1 covariates, with its coefficient if it has one.
    pub(crate) fn classes(&self) -> &[(String, Option<usize>)] {
        &self.classes
    }

    pub(super) fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn check(&self, name: &str, markers: usize, coefficients: usize) -> Result<()> {
        let refuse = |problem| Err(Error::InvalidCovariate { name: name.into(), problem });
        if self.columns.iter().any(|column| column.name == name) {
            return refuse("is given twice".into());
        }
        let total = self.coefficient_names.len() + coefficients;
        if total > MAX_COEFFICIENTS {
            return refuse(format!(
                "brings the model to {total} coefficients, but the limit is {MAX_COEFFICIENTS}"
            ));
        }
        self.columns.first().map_or(Ok(()), |first| same_length(name, markers, first.len()))
    }
}
