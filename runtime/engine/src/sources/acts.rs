//! `quit`, which does all its work on arrival.

use super::{Origin, Running};

pub(super) struct Done;

impl Running for Done {}

pub(super) fn quit(origin: &mut Origin) -> Done {
    origin.out.quit = true;
    Done
}
