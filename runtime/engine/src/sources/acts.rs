//! `preload` and `quit`, which do all their work on arrival.

use sonorama_core::Action;
use sonorama_dsl::kinds::Preload;

use super::{Origin, Running};

pub(super) struct Done;

impl Running for Done {}

pub(super) fn preload(Preload(file): &Preload, origin: &mut Origin) -> Done {
    origin.out.command(Action::Preload(origin.path.clone(), file.clone()));
    Done
}

pub(super) fn quit(origin: &mut Origin) -> Done {
    origin.out.quit = true;
    Done
}
