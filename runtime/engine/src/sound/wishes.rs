//! What the sources of a scene want from the audio side.

use sonorama_core::{Action, Probe, Problems, Target};
use sonorama_dsl::kinds::{OnLoad, OnMeter, Preload};
use sonorama_dsl::tree::SourceKind;
use sonorama_dsl::{Asset, Path};

use super::Buses;
use crate::outputs::Outputs;

/// What the audio side was last told.
#[derive(Default)]
pub(crate) struct Wishes {
    probes: Vec<Probe>,
    has_files: bool,
    /// Whether any source waits for the end of a sound.
    pub ends: bool,
}

impl Wishes {
    /// Takes the sources that wait on the audio side, in order of path.
    pub(super) fn renew<'a>(
        &mut self,
        sources: impl Iterator<Item = (&'a Path, &'a SourceKind)>,
        buses: &Buses,
        out: &mut Outputs,
        problems: &mut Problems,
    ) {
        let (mut probes, mut files) = (Vec::new(), Vec::new());
        self.ends = false;
        for (path, kind) in sources {
            let mut load = |file: &Asset| files.push((path.clone(), file.clone()));
            match kind {
                SourceKind::Preload(Preload(file)) => load(file),
                SourceKind::OnLoad(OnLoad(all)) => all.iter().for_each(load),
                SourceKind::OnMeter(OnMeter { name, bus, bands }) => {
                    let target = match bus {
                        true => buses.find(path, name, problems).map(Target::Bus),
                        false => Some(Target::Sound(path.beside(name))),
                    };
                    let probe = |target| Probe { source: path.clone(), target, bands: *bands };
                    probes.extend(target.map(probe));
                }
                _ => self.ends = true,
            }
        }
        if probes != self.probes {
            self.probes.clone_from(&probes);
            out.command(Action::Probe(probes));
        }
        // Even the same files are sent again, since a source that is new has still to hear of them.
        if std::mem::replace(&mut self.has_files, !files.is_empty()) || self.has_files {
            out.command(Action::Preload(files));
        }
    }

    pub fn has_meters(&self) -> bool {
        !self.probes.is_empty()
    }
}
