//! Takes the place of `materials` where nothing is drawn, so that no shader compiler is built.

use sonorama_core::{Library, Loaded};
use sonorama_dsl::{Material, Shape};

use super::visit::Surroundings;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Applied;

#[derive(Default)]
pub(super) struct Materials {}

impl Materials {
    pub fn apply(
        &mut self,
        _: &Material,
        _: &Shape,
        _: &Library,
        _: &mut Surroundings,
    ) -> Loaded<Applied> {
        Ok(Applied).into()
    }
}
