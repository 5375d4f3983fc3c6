//! Both renderers against the raw KEMAR file, which Debian's `libmysofa1` installs.

mod cues;
mod motion;
mod rig;
mod sets;
