//! Finding, opening and watching a program's files.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use sonorama_audio::Bytes;
use sonorama_core::{Files, Library, Unusable};
use sonorama_dsl::Asset;

/// The folders that a program's files are looked for in, in order. Clones share what they know.
#[derive(Clone)]
pub(crate) struct Assets {
    folders: Vec<PathBuf>,
    /// Each file that has been asked for: as it was then, and at the last look.
    seen: Arc<Mutex<HashMap<Asset, [Stamp; 2]>>>,
}

/// The most bytes in an image, a model, a font or a shader.
const LARGEST: u64 = 1 << 30;

/// The files of a [`Library`], and where it decodes them.
struct Lent<F>(Assets, F);

type Work = Box<dyn FnOnce() + Send>;

impl<F: Fn(Work) + Send + Sync> Files for Lent<F> {
    fn read(&self, asset: &Asset) -> Result<Vec<u8>, Unusable> {
        let (file, mut bytes) = (self.0.open(asset)?, Vec::new());
        if self.0.stamp(asset).is_some_and(|(.., length)| length > LARGEST) {
            return Err(Unusable::new("is larger than 1 GiB", "Make it smaller, or split it"));
        }
        file.take(LARGEST).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    fn run(&self, work: Work) {
        (self.1)(work);
    }
}

fn unreadable(cause: std::io::Error) -> Unusable {
    Unusable::new(format!("cannot be read: {cause}"), "Check its permissions")
}

/// Where a file is, when it was written and how long it is, if it is there.
type Stamp = Option<(PathBuf, Option<SystemTime>, u64)>;

impl Assets {
    pub fn at(folder: &Path) -> Assets {
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        Assets { folders: vec![folder], seen: Arc::default() }
    }

    /// `assets/` beside the executable, and in the package of `source`, which is a file of the
    /// program as the compiler named it. None of these depends on the working directory.
    pub fn find(source: &Path) -> Assets {
        let executable = std::env::current_exe().unwrap_or_default();
        let run_by_cargo = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let homes = [executable.parent().map(Path::to_owned), run_by_cargo];
        let mut folders = Vec::new();
        for home in homes.into_iter().chain([package_of(source, &executable)]).flatten() {
            let folder = home.join("assets");
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        Assets { folders, seen: Arc::default() }
    }

    /// A library of these files, which gives its decoding to `run`.
    pub fn library(&self, run: impl Fn(Work) + Send + Sync + 'static) -> Library {
        Library::new(Lent(self.clone(), run))
    }

    /// Opens a file, which is watched from then on, even if it is not there.
    pub fn open(&self, asset: &Asset) -> Result<Box<dyn Bytes>, Unusable> {
        let (places, stamp) = (self.places(asset), self.stamp(asset));
        if places.is_empty() {
            let remedy = "Move it there, or name it with `Asset::external`";
            return Err(Unusable::new("is outside the assets folder", remedy));
        }
        self.seen().entry(asset.clone()).or_insert_with(|| [stamp.clone(), stamp.clone()]);
        let Some((found, ..)) = stamp else {
            let tried: Vec<String> = places.iter().map(|path| path.display().to_string()).collect();
            let cause = format!("was not found at {}", tried.join(" or "));
            let remedy = match asset.is_external() {
                true => "Check its path",
                false => "Put it there, or set the folder with `Program::assets`",
            };
            return Err(Unusable::new(cause, remedy));
        };
        Ok(Box::new(std::fs::File::open(found).map_err(unreadable)?))
    }

    /// The files that have changed since they were opened or last listed here, in order of path. If it
    /// is to `wait`, they must also be as they were at the last call.
    pub fn changed(&self, wait: bool) -> Vec<Asset> {
        // The lock is not held while the disk is asked.
        let mut assets: Vec<Asset> = self.seen().keys().cloned().collect();
        assets.retain(|asset| {
            let stamp = self.stamp(asset);
            self.seen().get_mut(asset).is_some_and(|[known, glimpsed]| {
                let is_steady = std::mem::replace(glimpsed, stamp.clone()) == stamp || !wait;
                is_steady && std::mem::replace(known, stamp.clone()) != stamp
            })
        });
        assets.sort_by(|a, b| a.path().cmp(b.path()));
        assets
    }

    /// Where a file may be.
    fn places(&self, asset: &Asset) -> Vec<PathBuf> {
        let path = Path::new(asset.path());
        match asset.is_external() {
            true => vec![path.to_owned()],
            false => {
                self.folders.iter().filter(|_| stays_inside(path)).map(|at| at.join(path)).collect()
            }
        }
    }

    fn stamp(&self, asset: &Asset) -> Stamp {
        self.places(asset).into_iter().find_map(|path| {
            let file = path.metadata().ok().filter(|file| file.is_file())?;
            Some((path, file.modified().ok(), file.len()))
        })
    }

    fn seen(&self) -> MutexGuard<'_, HashMap<Asset, [Stamp; 2]>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The package that holds `source`, if `executable` still lies in the workspace that built it.
/// The compiler names a source from the workspace's root.
fn package_of(source: &Path, executable: &Path) -> Option<PathBuf> {
    let source = executable.ancestors().map(|root| root.join(source)).find(|at| at.is_file())?;
    source.ancestors().find(|at| at.join("Cargo.toml").is_file()).map(Path::to_owned)
}

fn stays_inside(path: &Path) -> bool {
    let depth = path.components().try_fold(0_usize, |depth, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    depth.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_executable_in_a_workspace_finds_the_member_that_it_was_built_from() {
        let root = tempfile::tempdir().unwrap();
        let game = root.path().join("game");
        std::fs::create_dir_all(game.join("src")).unwrap();
        for file in ["Cargo.toml", "game/Cargo.toml", "game/src/main.rs"] {
            std::fs::write(root.path().join(file), "").unwrap();
        }
        let source = Path::new("game/src/main.rs");
        assert_eq!(package_of(source, &root.path().join("target/debug/game")), Some(game));
        assert_eq!(package_of(source, &root.path().with_file_name("shipped")), None);
    }
}
