//! The covariates, arranged so that markers with equal values share their work.

use std::collections::HashMap;

use crate::evidence::Covariates;
use crate::evidence::covariates::{Column, Values};

/// Above this many patterns, a curve for each costs more than it saves.
pub(super) const MAX_TABULATED_PATTERNS: usize = 4096;

/// The distinct rows of the discrete covariates, as a tree: each adds one term to its parent.
///
/// Pattern 0 is the row of zeros, and a parent always comes before its children.
#[derive(Debug)]
pub(super) struct Patterns {
    terms: Vec<Term>,
}

#[derive(Debug, Clone, Copy)]
struct Term {
    parent: u32,
    coefficient: u32,
    value: f32,
}

/// The covariates split in two: patterns, and dense columns that are cheaper to multiply out.
pub(super) struct Design<'a> {
    pub patterns: Patterns,
    pub pattern_of_marker: Vec<u32>,
    /// Each dense column's coefficient and values.
    pub dense: Vec<(usize, &'a [f32])>,
}

impl<'a> Design<'a> {
    pub(super) fn new(covariates: &'a Covariates, markers: usize) -> Self {
        let as_patterns = |column: &Column| match &column.values {
            Values::Classes(_) => true,
            Values::Numbers(values) => values.iter().filter(|&&x| x != 0.0).count() < markers / 16,
        };
        Self::split(covariates, markers, MAX_TABULATED_PATTERNS.min(markers / 4 + 16), |_| true)
            .or_else(|| Self::split(covariates, markers, usize::MAX, as_patterns))
            .expect("there is no limit on the second try")
    }

    /// Gives up once there are more than `limit` patterns.
    fn split(
        covariates: &'a Covariates,
        markers: usize,
        limit: usize,
        as_patterns: impl Fn(&Column) -> bool,
    ) -> Option<Self> {
        let mut terms = vec![Term { parent: 0, coefficient: 0, value: 0.0 }];
        let (mut pattern_of_marker, mut dense) = (vec![0; markers], Vec::new());
        for column in covariates.columns() {
            let first = column.first_coefficient as u32;
            if let Values::Numbers(values) = &column.values
                && !as_patterns(column)
            {
                dense.push((column.first_coefficient, values.as_slice()));
                continue;
            }
            let mut children = HashMap::new();
            for (marker, pattern) in pattern_of_marker.iter_mut().enumerate() {
                let (coefficient, value) = match &column.values {
                    Values::Classes(classes) if classes[marker] > 0 => {
                        (first + u32::from(classes[marker]) - 1, 1.0)
                    }
                    Values::Numbers(values) if values[marker] != 0.0 => (first, values[marker]),
                    _ => continue,
                };
                let parent = *pattern;
                *pattern =
                    *children.entry((parent, coefficient, value.to_bits())).or_insert_with(|| {
                        terms.push(Term { parent, coefficient, value });
                        terms.len() as u32 - 1
                    });
                if terms.len() > limit {
                    return None;
                }
            }
        }
        Some(Self { patterns: Patterns { terms }, pattern_of_marker, dense })
    }
}

impl Patterns {
    pub(super) fn len(&self) -> usize {
        self.terms.len()
    }

    /// Each pattern's x·β.
    pub(super) fn offsets(&self, coefficients: &[f64], offsets: &mut [f64]) {
        for (pattern, term) in self.terms.iter().enumerate().skip(1) {
            offsets[pattern] = offsets[term.parent as usize]
                + f64::from(term.value) * coefficients[term.coefficient as usize];
        }
    }

    /// Adds the gradient in β that follows from each pattern's slope, and returns the slopes' sum.
    pub(super) fn add_gradient(&self, slopes: &mut [f64], gradient: &mut [f64]) -> f64 {
        for (pattern, term) in self.terms.iter().enumerate().skip(1).rev() {
            gradient[term.coefficient as usize] += f64::from(term.value) * slopes[pattern];
            slopes[term.parent as usize] += slopes[pattern];
        }
        slopes[0]
    }

    /// One pattern's non-zero covariates, as coefficient and value.
    pub(super) fn row(&self, pattern: u32) -> impl Iterator<Item = (usize, f32)> {
        std::iter::successors(Some(pattern), |&child| Some(self.terms[child as usize].parent))
            .take_while(|&pattern| pattern != 0)
            .map(|pattern| self.terms[pattern as usize])
            .map(|term| (term.coefficient as usize, term.value))
    }
}
