//! `preload` and `quit`, which do all their work on arrival.

use sonorama_core::Action;
use sonorama_dsl::Path;
use sonorama_dsl::tree::Preload;

use super::Running;
use crate::outputs::Outputs;

pub(super) struct Done;

impl Running for Done {}

pub(super) fn preload(Preload(file): &Preload, path: &Path, out: &mut Outputs) -> Done {
    out.command(Action::Preload(path.clone(), file.clone()));
    Done
}

pub(super) fn quit(out: &mut Outputs) -> Done {
    out.quit = true;
    Done
}
