//! The report's figures, as SVG.

mod axis;
mod covariates;
mod dots;
mod effect_prior;
mod genome;
mod labels;
mod manhattan;
mod plot;
mod qq;
mod traces;

use super::view::{Group, View};

pub(super) struct Figure {
    pub svg: String,
    pub caption: String,
}

/// Every figure that applies to the findings.
pub(super) struct Figures {
    pub manhattan: [Figure; 2],
    /// The QQ plot and the effect-size prior.
    pub model: Vec<Figure>,
    pub covariates: Option<Figure>,
    pub traces: Vec<Figure>,
}

pub(super) fn draw(view: View, groups: &[Group]) -> plot::Drawn<Figures> {
    Ok(Figures {
        manhattan: manhattan::draw(view, groups)?,
        model: qq::draw(view)?.into_iter().chain(effect_prior::draw(view)?).collect(),
        covariates: covariates::draw(view)?,
        traces: traces::draw(view)?,
    })
}
