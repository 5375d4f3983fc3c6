//! The recordings of a run: which are wanted, which have come, and which have failed.

use std::collections::VecDeque;

use foldhash::HashMap;
use sonorama_core::{Problem, Problems};
use sonorama_dsl::{Asset, Path};

use crate::clip::{Clip, Unplayable};

/// Every file that a node has named. Each is loaded once, and kept.
#[derive(Default)]
pub struct Library {
    files: HashMap<Asset, File>,
    requests: VecDeque<Asset>,
}

enum File {
    /// With the nodes to tell if it fails.
    Loading(Vec<Path>),
    Loaded(Result<Clip, Unplayable>),
}

pub enum Status {
    Loading,
    Ready(Clip),
    Failed,
}

impl Library {
    /// Looks a file up for the node at `path`, which gets a problem if it fails, now or later.
    pub fn ask(&mut self, asset: &Asset, path: &Path, problems: &mut Problems) -> Status {
        let file = self.files.entry(asset.clone()).or_insert_with(|| {
            self.requests.push_back(asset.clone());
            File::Loading(Vec::new())
        });
        match file {
            File::Loading(nodes) => {
                nodes.push(path.clone());
                Status::Loading
            }
            File::Loaded(Ok(clip)) => Status::Ready(clip.clone()),
            File::Loaded(Err(Unplayable { cause, remedy })) => {
                problems.report(Problem::new(path.clone(), format!("{asset} {cause}"), &*remedy));
                Status::Failed
            }
        }
    }

    pub fn next_request(&mut self) -> Option<Asset> {
        self.requests.pop_front()
    }

    pub fn store(
        &mut self,
        asset: &Asset,
        clip: Result<Clip, Unplayable>,
        problems: &mut Problems,
    ) {
        if let Some(File::Loading(nodes)) = self.files.insert(asset.clone(), File::Loaded(clip)) {
            for path in nodes {
                self.ask(asset, &path, problems);
            }
        }
    }
}
