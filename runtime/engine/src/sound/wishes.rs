//! What the sources of a scene want from the audio side.

use sonorama_core::{Action, Probe, Problems, Target};
use sonorama_dsl::kinds::{OnLoad, OnMeter, Preload};
use sonorama_dsl::tree::SourceKind;
use sonorama_dsl::{Asset, Path};

use super::Buses;
use crate::engine::preloading::getter;
use crate::outputs::Outputs;

/// What the audio side was last told.
#[derive(Default)]
pub(crate) struct Wishes {
    probes: Vec<Probe>,
    /// Whether any source waits for the end of a sound.
    pub ends: bool,
    /// The files to load that are no recordings, each after its source, and whether those have changed.
    pub files: Vec<(Path, Asset)>,
    pub has_new_files: bool,
}

impl Wishes {
    /// Takes the sources that wait on the audio side, in order of path. `new_loads` says that
    /// some that load files have come or gone.
    pub(super) fn renew<'a>(
        &mut self,
        sources: impl Iterator<Item = (&'a Path, &'a SourceKind)>,
        new_loads: bool,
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
                other => self.ends |= matches!(other, SourceKind::OnEnd(_)),
            }
        }
        if probes != self.probes {
            self.probes.clone_from(&probes);
            out.command(Action::Probe(probes));
        }
        if new_loads {
            (self.files, files) = files.into_iter().partition(|(_, file)| getter(file).is_some());
            self.has_new_files = true;
            out.command(Action::Preload(files));
        }
    }

    pub fn has_meters(&self) -> bool {
        !self.probes.is_empty()
    }
}
