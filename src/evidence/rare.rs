//! Coefficients that touch few markers, and so can be moved one at a time at little cost.

use crate::evidence::{Factors, GeneLikelihood, Layout, Levels, terms};

/// The most markers, over all rare coefficients: a few passes over them must stay cheap.
fn budget(markers: usize) -> usize {
    (markers / 12).clamp(500, 50_000)
}

/// The markers at which one coefficient's covariate is not 0.
#[derive(Debug)]
pub(super) struct Rare {
    coefficient: usize,
    /// Each marker's run and slot.
    places: Vec<(u32, u32)>,
    values: Vec<f32>,
    factors: Factors,
}

impl Rare {
    /// The rarest coefficients among the patterns.
    pub(super) fn find(layout: &Layout) -> Vec<Self> {
        let each_term = |visit: &mut dyn FnMut(usize, usize, f32)| {
            (0..layout.runs())
                .for_each(|run| layout.shared_covariates(run).for_each(|(k, x)| visit(run, k, x)));
        };
        let mut counts = vec![0; layout.coefficients];
        each_term(&mut |run, k, _| counts[k] += layout.slots_of_run(run).len());
        let mut chosen: Vec<_> = (0..counts.len()).filter(|&k| counts[k] > 0).collect();
        chosen.sort_by_key(|&k| counts[k]);
        let (mut markers, mut members) = (0, vec![None; counts.len()]);
        for k in chosen {
            markers += counts[k];
            members[k] = (markers <= budget(layout.markers())).then(Vec::new);
        }
        each_term(&mut |run, k, x| {
            if let Some(members) = &mut members[k] {
                members.extend(layout.slots_of_run(run).map(|slot| ((run as u32, slot as u32), x)));
            }
        });

        let rare = |(coefficient, members): (usize, Option<Vec<_>>)| {
            let (places, values): (Vec<(u32, u32)>, _) = members?.into_iter().unzip();
            let Factors { plain, inverse, ln, weight } = &layout.factors;
            let [plain, inverse, ln, weight] = [plain, inverse, ln, weight]
                .map(|column| places.iter().map(|&(_, slot)| column[slot as usize]).collect());
            Some(Self {
                coefficient,
                places,
                values,
                factors: Factors { plain, inverse, ln, weight },
            })
        };
        members.into_iter().enumerate().filter_map(rare).collect()
    }
}

impl GeneLikelihood<'_> {
    /// Has `update` choose each rare coefficient's next value, from its present one and its log
    /// likelihood.
    pub(crate) fn update_rare_coefficients(
        &mut self,
        levels: Levels<'_>,
        mut update: impl FnMut(f64, &dyn Fn(f64) -> f64) -> f64,
    ) {
        let layout = &self.prepared.layout;
        let mut coefficients = self.coefficients().to_vec();
        for Rare { coefficient, places, values, factors } in &self.prepared.rare {
            let present = std::mem::take(&mut coefficients[*coefficient]);
            let without = |&(run, slot): &(u32, u32)| {
                let level = levels.of(layout.run_gene[run as usize] as usize);
                (level + layout.offset(run as usize, slot as usize, &coefficients)) as f32
            };
            let base: Vec<_> = places.iter().map(without).collect();
            coefficients[*coefficient] =
                update(present, &|x| terms::along_line(factors, &base, values, x as f32));
        }
        self.set_coefficients(&coefficients);
    }
}
