//! The images, models, fonts and shaders that scenes name, each loaded once and shared by drawing
//! and picking.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use sonorama_dsl::{Asset, Path};

use crate::{Problem, Problems};

/// The bytes of files that no scene uses which are kept, in case one does again.
const SPARE: usize = 256 << 20;

/// Why a file cannot be used. Neither text ends in a full stop.
#[derive(Clone, Debug, PartialEq)]
pub struct Unusable {
    /// What is wrong, worded to follow the file's name: "holds no sound".
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
}

impl Unusable {
    /// A refusal with this cause and this remedy.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Unusable {
        Unusable { cause: cause.into(), remedy: remedy.into() }
    }

    /// The problem of the node at `path`, which names `file`.
    pub fn of(&self, file: impl std::fmt::Display, path: Path) -> Problem {
        Problem::new(path, format!("{file} {}", self.cause), &self.remedy)
    }
}

/// Gives the whole of a file.
pub type Read<'a> = &'a dyn Fn(&Asset) -> Result<Vec<u8>, Unusable>;

/// Something that is made from a file.
pub trait Load: Any + Send + Sync + Sized {
    /// Reads and decodes it. It is loaded again when any file that it has read changes.
    fn load(file: &Asset, read: Read) -> Result<Self, Unusable>;

    /// About how much memory it takes.
    fn bytes(&self) -> usize;
}

/// What the host lends a [`Library`].
pub trait Files: Send + Sync {
    /// The whole of a file.
    fn read(&self, file: &Asset) -> Result<Vec<u8>, Unusable>;

    /// Does some work, either now or on another thread.
    fn run(&self, work: Box<dyn FnOnce() + Send>);
}

/// How far a file has got. With neither value it is still loading.
pub struct Loaded<T: ?Sized> {
    /// Its last good version.
    pub value: Option<Arc<T>>,
    /// What is wrong with its newest version.
    pub trouble: Option<Arc<Unusable>>,
}

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Loaded<T> {
        Loaded { value: self.value.clone(), trouble: self.trouble.clone() }
    }
}

impl<T> From<Result<T, Unusable>> for Loaded<T> {
    fn from(result: Result<T, Unusable>) -> Loaded<T> {
        let trouble = result.as_ref().err().cloned().map(Arc::new);
        Loaded { value: result.ok().map(Arc::new), trouble }
    }
}

impl<T: ?Sized> Loaded<T> {
    /// Whether anything else holds its value.
    pub fn is_held(&self) -> bool {
        self.value.as_ref().is_some_and(|it| Arc::strong_count(it) > 1)
    }

    /// Reports its trouble, if it has any, for the node at a path.
    pub fn reported(self, file: &Asset, path: impl FnOnce() -> Path, log: &mut Problems) -> Self {
        if let Some(trouble) = &self.trouble {
            log.report(trouble.of(file, path()));
        }
        self
    }
}

/// Clones share what is loaded. The default one has no files.
#[derive(Clone, Default)]
pub struct Library {
    files: Option<Arc<dyn Files>>,
    shelves: Arc<Mutex<Shelves>>,
    waits: bool,
}

type Key = (TypeId, Asset);
type Erased = dyn Any + Send + Sync;
type Loader = fn(&Asset, Read) -> Result<(Arc<Erased>, usize), Unusable>;

#[derive(Default)]
struct Shelves {
    entries: HashMap<Key, Entry>,
    generation: u64,
    /// Counts the uses and the loads.
    clock: u64,
}

struct Entry {
    loaded: Loaded<Erased>,
    loader: Loader,
    bytes: usize,
    /// The files that its last load asked for.
    sources: Vec<Asset>,
    /// When it was last used, and when its newest load began.
    used: u64,
    began: u64,
}

impl Library {
    /// One that reads these files.
    pub fn new(files: impl Files + 'static) -> Library {
        Library { files: Some(Arc::new(files)), ..Library::default() }
    }

    /// The same library, but one that loads on the caller's thread, and so never finds a file loading.
    #[must_use]
    pub fn patient(&self) -> Library {
        Library { waits: true, ..self.clone() }
    }

    /// A file as it is now. The first call starts to load it, and waits only if the host's
    /// [`Files::run`] does.
    pub fn get<T: Load>(&self, file: &Asset) -> Loaded<T> {
        let key = (TypeId::of::<T>(), file.clone());
        let mut shelves = self.lock();
        let is_loading = |it: &Entry| it.loaded.value.is_none() && it.loaded.trouble.is_none();
        if shelves.entries.get(&key).is_none_or(|entry| self.waits && is_loading(entry)) {
            let loader: Loader = |file, read| {
                T::load(file, read).map(|it| (it.bytes(), it)).map(|(n, it)| (Arc::new(it) as _, n))
            };
            let (loaded, sources) = (Loaded { value: None, trouble: None }, vec![file.clone()]);
            let entry = Entry { loaded, loader, bytes: 0, sources, used: u64::MAX, began: 0 };
            shelves.entries.insert(key.clone(), entry);
            drop(shelves);
            self.load(key.clone());
            shelves = self.lock();
        }
        shelves.clock += 1;
        let now = shelves.clock;
        let Some(entry) = shelves.entries.get_mut(&key) else {
            return Loaded { value: None, trouble: None };
        };
        entry.used = now;
        let Loaded { value, trouble } = &entry.loaded;
        Loaded { value: value.clone().and_then(|it| it.downcast().ok()), trouble: trouble.clone() }
    }

    /// Loads again whatever was made from a file. Until that is done the old version stays.
    pub fn reload(&self, file: &Asset) {
        let shelves = self.lock();
        let stale = shelves.entries.iter().filter(|(_, entry)| entry.sources.contains(file));
        let stale = Vec::from_iter(stale.map(|(key, _)| key.clone()));
        drop(shelves);
        stale.into_iter().for_each(|key| self.load(key));
    }

    /// How many loads have ended. While this is the same, so is all that [`get`](Self::get) gives.
    pub fn generation(&self) -> u64 {
        self.lock().generation
    }

    /// Calls `walk`, which gets all that is in use, and then lets go of the oldest of the rest that
    /// nothing holds.
    pub fn sweep(&self, walk: impl FnOnce()) {
        let before = self.lock().clock;
        walk();
        let entries = &mut self.lock().entries;
        let idle = entries.values().filter(|entry| entry.used <= before && !entry.loaded.is_held());
        let mut idle = Vec::from_iter(idle.map(|entry| (entry.used, entry.bytes + 1024)));
        idle.sort_unstable_by(|a, b| b.cmp(a));
        let mut kept = 0;
        let first_too_many = idle.into_iter().find(|(_, bytes)| {
            kept += bytes;
            kept > SPARE
        });
        if let Some((newest, _)) = first_too_many {
            entries.retain(|_, entry| entry.used > newest || entry.loaded.is_held());
        }
    }

    fn load(&self, key: Key) {
        let mut shelves = self.lock();
        shelves.clock += 1;
        let began = shelves.clock;
        let Some(entry) = shelves.entries.get_mut(&key) else { return };
        entry.began = began;
        let (library, loader) = (self.clone(), entry.loader);
        drop(shelves);
        let work = move || library.decode(&key, loader, began);
        match &self.files {
            Some(files) if !self.waits => files.run(Box::new(work)),
            _ => work(),
        }
    }

    fn decode(&self, key: &Key, loader: Loader, began: u64) {
        let sources = RefCell::new(Vec::new());
        let read = |file: &Asset| {
            sources.borrow_mut().push(file.clone());
            let files = self.files.as_ref();
            files
                .ok_or_else(|| Unusable::new("was not found", "Load it through a program"))?
                .read(file)
        };
        // Decoders trust some fields of a damaged file, and panic on them.
        let result = catch_unwind(AssertUnwindSafe(|| loader(&key.1, &read)))
            .unwrap_or_else(|_| Err(Unusable::new("is damaged", "Save it again")));
        let mut shelves = self.lock();
        shelves.generation += 1;
        let Some(entry) = shelves.entries.get_mut(key).filter(|it| it.began == began) else {
            return;
        };
        entry.sources = sources.into_inner();
        match result {
            Ok((value, bytes)) => {
                (entry.loaded, entry.bytes) = (Loaded { value: Some(value), trouble: None }, bytes);
            }
            Err(trouble) => entry.loaded.trouble = Some(Arc::new(trouble)),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shelves> {
        self.shelves.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Claims a megabyte for each of the file's bytes.
    struct Heavy(usize);

    impl Load for Heavy {
        fn load(file: &Asset, read: Read) -> Result<Heavy, Unusable> {
            read(file).map(|bytes| Heavy(bytes.len()))
        }

        fn bytes(&self) -> usize {
            self.0 << 20
        }
    }

    struct Hundreds;

    impl Files for Hundreds {
        fn read(&self, _: &Asset) -> Result<Vec<u8>, Unusable> {
            Ok(vec![0; 100])
        }

        fn run(&self, work: Box<dyn FnOnce() + Send>) {
            work();
        }
    }

    #[test]
    fn all_that_is_in_use_is_kept_and_only_the_newest_of_the_rest() {
        let library = Library::new(Hundreds);
        let get = |n: u32| library.get::<Heavy>(&format!("{n}").into()).value.unwrap();
        (0..10).for_each(|n| drop(get(n)));
        library.sweep(|| (0..4).for_each(|n| drop(get(n))));
        [0, 1, 2, 3, 8, 9].into_iter().for_each(|n| drop(get(n)));
        assert_eq!(library.generation(), 10);
        get(7);
        assert_eq!(library.generation(), 11);
    }
}
