//! Holding a picture or a sound against a stored reference, as `insta` does for text.

mod picture;
mod sound;

use std::panic::Location;
use std::path::{Path, PathBuf};

use crate::{Error, Image};

/// The variable that accepts new references. It is `insta`'s, so that one setting serves all four
/// kinds of snapshot.
const ACCEPT: &str = "INSTA_UPDATE";

/// Something that can be stored, and compared with what was.
trait Subject: Sized {
    const EXTENSION: &str;

    fn load(path: &Path) -> Result<Self, Error>;

    fn store(&self, path: &Path) -> Result<(), Error>;

    /// How it differs from `reference` by more than the tolerance, in words.
    fn difference(&self, reference: &Self) -> Option<String>;

    /// A picture of that.
    fn illustrate(&self, reference: &Self) -> Image;
}

/// Panics, as the caller, unless `subject` is like its reference or becomes it.
#[track_caller]
fn assert_snapshot<S: Subject>(subject: &S, name: &str) {
    let plain = |letter: char| letter.is_alphanumeric() || "-_ ".contains(letter);
    assert!(
        !name.is_empty() && name.chars().all(plain),
        "a snapshot's name has letters, digits, spaces, - and _, which {name:?} has not"
    );
    let stem = folder_of(Path::new(Location::caller().file())).join(name);
    if let Err(failure) = check(subject, &stem, &std::env::var(ACCEPT).unwrap_or_default()) {
        panic!("{failure}");
    }
}

/// `snapshots` beside a test's source, which the compiler names from the root of its workspace.
fn folder_of(source: &Path) -> PathBuf {
    let package = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let package = package.or(std::env::current_dir().ok()).unwrap_or_default();
    let found = package.ancestors().map(|root| root.join(source)).find(|file| file.is_file());
    found.unwrap_or_else(|| package.join(source)).with_file_name("snapshots")
}

/// `accept` is the value of [`ACCEPT`].
fn check<S: Subject>(subject: &S, stem: &Path, accept: &str) -> Result<(), Error> {
    let stored = stem.with_extension(S::EXTENSION);
    let new = stem.with_extension(format!("new.{}", S::EXTENSION));
    let diff = stem.with_extension(format!("{}.diff.png", S::EXTENSION));
    for left_by_a_failure in [&new, &diff] {
        let _ = std::fs::remove_file(left_by_a_failure);
    }

    let reference = stored.exists().then(|| S::load(&stored));
    let trouble = match &reference {
        _ if accept == "force" => return subject.store(&stored),
        Some(Ok(reference)) => match subject.difference(reference) {
            Some(difference) => format!("it differs from its snapshot: {difference}"),
            None => return Ok(()),
        },
        Some(Err(error)) => error.to_string(),
        None => "there is no snapshot yet".to_owned(),
    };
    if matches!(accept, "always" | "1") || accept == "unseen" && reference.is_none() {
        return subject.store(&stored);
    }

    subject.store(&new)?;
    let mut paths =
        format!("  stored:     {}\n  new:        {}\n", stored.display(), new.display());
    if let Some(Ok(reference)) = reference {
        subject.illustrate(&reference).save(&diff)?;
        paths += &format!("  difference: {}\n", diff.display());
    }
    Err(Error::new(format_args!(
        "{trouble}\n{paths}To accept the new one, run with {ACCEPT}=always"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Audio;

    fn files(folder: &Path) -> Vec<String> {
        let names = folder.read_dir().unwrap().map(|file| file.unwrap().file_name());
        let mut names: Vec<String> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// From no reference, through a failure, to a new one.
    fn live_with<S: Subject>(first: &S, second: &S) {
        let folder = tempfile::tempdir().unwrap();
        let (stem, named) = (folder.path().join("it"), |part| format!("it.{part}{}", S::EXTENSION));
        let failure = |subject, accept| check(subject, &stem, accept).unwrap_err().to_string();

        assert!(failure(first, "").starts_with("there is no snapshot yet"));
        assert_eq!(files(folder.path()), [named("new.")]);
        check(first, &stem, "unseen").unwrap();
        check(first, &stem, "no").unwrap();
        assert_eq!(files(folder.path()), [named("")]);

        let message = failure(second, "unseen");
        assert_eq!(files(folder.path()), [named("new."), named(""), named("") + ".diff.png"]);
        for file in files(folder.path()) {
            assert!(message.contains(folder.path().join(file).to_str().unwrap()), "{message}");
        }
        check(first, &stem, "").unwrap();
        check(second, &stem, "always").unwrap();
        check(second, &stem, "").unwrap();
        assert_eq!(files(folder.path()), [named("")]);

        std::fs::write(folder.path().join(named("")), "damaged").unwrap();
        assert!(failure(second, "").starts_with("cannot read"));
    }

    #[test]
    fn a_missing_or_differing_reference_fails_until_it_is_accepted() {
        let grey =
            |side: u32, level| Image::new(side, side, vec![level; (side * side * 4) as usize]);
        live_with(&grey(8, 255), &grey(8, 100));
        live_with(&grey(8, 255), &grey(9, 255));
        live_with(&Audio::new([[0.5; 2]; 999]), &Audio::new([[0.4; 2]; 999]));
        live_with(&Audio::new([[0.5; 2]; 999]), &Audio::new::<2>([]));
    }
}
