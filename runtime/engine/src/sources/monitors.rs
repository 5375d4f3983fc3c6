//! `on_end`, the meters, `on_load` and `preload`: the sources that wait on the audio side.

use std::collections::VecDeque;

use sonorama_core::Notice;
use sonorama_dsl::tree::Moment;
use sonorama_dsl::{Asset, Loading, Meter, Name, Path, Time};

use super::{Interest, Running, Turn};
use crate::trace::Detail;

/// A file's length, or its fault.
type Outcome = Result<Option<f64>, String>;

/// One of them, with the news that it has still to send.
pub(super) enum Monitor {
    End(Name, VecDeque<Name>),
    Meter(Option<Meter>),
    /// Each file, with what was last heard of it.
    Load(Vec<(Asset, Option<Outcome>)>, VecDeque<Loading>),
    Preload,
}

impl Monitor {
    pub fn load(files: &[Asset]) -> Monitor {
        Monitor::Load(files.iter().map(|file| (file.clone(), None)).collect(), VecDeque::new())
    }
}

impl Running for Monitor {
    fn due(&self, now: &Moment) -> Option<Time> {
        self.has_news().then_some(now.time)
    }

    fn fire(&mut self, turn: &mut Turn) {
        match self {
            Monitor::End(_, ended) => {
                ended.drain(..).for_each(|name| turn.send(0, name, Some(Detail::Source("on_end"))))
            }
            Monitor::Meter(reading) => {
                reading.take().into_iter().for_each(|meter| turn.send(0, meter, None))
            }
            Monitor::Load(_, news) => news.drain(..).for_each(|loading| {
                let word = if loading.result.is_ok() { "loaded" } else { "failed" };
                turn.send(0, loading, Some(Detail::Word(word)));
            }),
            Monitor::Preload => {}
        }
    }

    fn interest(&self) -> Option<Interest> {
        Some(Interest::Sound)
    }

    fn wants(&self, notice: &Notice, own: &Path) -> bool {
        match (self, notice) {
            (Monitor::End(wanted, _), Notice::Ended(path)) => {
                let is_wanted = |name: &Name| {
                    name == wanted
                        || (wanted.numbers().next().is_none() && name.text() == wanted.text())
                };
                path.names().last().is_some_and(is_wanted) && path.around() == own.around()
            }
            (Monitor::Meter(_), Notice::Meters(_)) => true,
            (Monitor::Load(files, _), Notice::Loaded(asset, result)) => {
                files.iter().any(|(file, known)| file == asset && known.as_ref() != Some(result))
            }
            _ => false,
        }
    }

    fn notice(&mut self, notice: &Notice, own: &Path) {
        match (self, notice) {
            (Monitor::End(_, ended), Notice::Ended(path)) => {
                ended.extend(path.names().last().cloned())
            }
            (Monitor::Meter(reading), Notice::Meters(all)) => {
                let found = all.binary_search_by(|(source, _)| source.cmp(own));
                *reading = found.ok().map(|index| all[index].1.clone());
            }
            (Monitor::Load(files, news), Notice::Loaded(asset, result)) => {
                let same = files.iter_mut().filter(|(file, _)| file == asset);
                same.for_each(|(_, known)| *known = Some(result.clone()));
                let settled = files.iter().filter(|(_, known)| known.is_some()).count();
                let progress = settled as f32 / files.len() as f32;
                news.push_back(Loading::new(asset.clone(), result.clone(), progress));
            }
            _ => {}
        }
    }
}

impl Monitor {
    fn has_news(&self) -> bool {
        match self {
            Monitor::End(_, ended) => !ended.is_empty(),
            Monitor::Meter(reading) => reading.is_some(),
            Monitor::Load(_, news) => !news.is_empty(),
            Monitor::Preload => false,
        }
    }
}
