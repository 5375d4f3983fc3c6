//! Finding and reading a program's files.

use std::path::{Component, Path, PathBuf};

use sonorama_audio::{Clip, Unplayable};
use sonorama_dsl::Asset;

/// The largest file that is read, in bytes.
const LARGEST: u64 = 1 << 30;

/// The folders that a program's files are looked for in, in order.
#[derive(Clone)]
pub(crate) struct Assets {
    folders: Vec<PathBuf>,
}

impl Assets {
    pub fn at(folder: &Path) -> Assets {
        Assets { folders: vec![std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned())] }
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
        Assets { folders }
    }

    pub fn clip(&self, asset: &Asset) -> Result<Clip, Unplayable> {
        sonorama_audio::decode(self.read(asset)?)
    }

    fn read(&self, asset: &Asset) -> Result<Vec<u8>, Unplayable> {
        let refuse = |cause: String, remedy: &str| Unplayable { cause, remedy: remedy.into() };
        let path = Path::new(asset.path());
        let tried: Vec<PathBuf> = match asset.is_external() {
            true => vec![path.to_owned()],
            false if stays_inside(path) => self.folders.iter().map(|at| at.join(path)).collect(),
            false => {
                let remedy = "Move it there, or name it with `Asset::external`";
                return Err(refuse("is outside the assets folder".into(), remedy));
            }
        };
        let Some(found) = tried.iter().find(|path| path.is_file()) else {
            let tried: Vec<String> = tried.iter().map(|path| path.display().to_string()).collect();
            let cause = format!("was not found at {}", tried.join(" or "));
            return Err(refuse(cause, "Put it there, or set the folder with `Program::assets`"));
        };
        if found.metadata().is_ok_and(|file| file.len() > LARGEST) {
            return Err(refuse("is over 1 GiB".into(), "Shorten or compress it"));
        }
        std::fs::read(found)
            .map_err(|cause| refuse(format!("cannot be read: {cause}"), "Check its permissions"))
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
