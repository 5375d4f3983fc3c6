//! `preload` and `on_load`, for the files that shapes name.

use std::any::Any;
use std::sync::Arc;

use sonorama_core::{Font, Library, Load, Loaded, Model, Notice, Texture};
use sonorama_dsl::Asset;

use super::Engine;

type Getter = fn(&Library, &Asset) -> Loaded<dyn Any + Send + Sync>;

/// What loads a file, if its name says that it is for a shape. Any other is a recording.
pub(crate) fn getter(file: &Asset) -> Option<Getter> {
    fn get<T: Load>(library: &Library, file: &Asset) -> Loaded<dyn Any + Send + Sync> {
        let Loaded { value, trouble } = library.get::<T>(file);
        Loaded { value: value.map(|it| it as _), trouble }
    }
    match &*file.path().rsplit_once('.')?.1.to_ascii_lowercase() {
        "png" | "jpg" | "jpeg" => Some(get::<Texture>),
        "glb" | "gltf" => Some(get::<Model>),
        "ttf" | "otf" | "ttc" => Some(get::<Font>),
        _ => None,
    }
}

pub(super) struct Preloading {
    library: Library,
    /// That of the library when it was last asked.
    generation: u64,
    /// The library keeps what is held.
    held: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Preloading {
    pub fn new(library: Library) -> Preloading {
        Preloading { library, generation: 0, held: Vec::new() }
    }
}

impl Engine {
    /// Starts to load the images, models and fonts that sources name, and takes [`notice`](Self::notice)
    /// of those that have loaded. Says whether any source wants to know.
    pub fn tend_files(&mut self) -> bool {
        let (wishes, Preloading { library, generation, held }) =
            (&mut self.reconciler.families.sounds.wishes, &mut self.preloading);
        let is_new = std::mem::take(&mut wishes.has_new_files);
        if !is_new && (wishes.files.is_empty() || *generation == library.generation()) {
            return false;
        }
        *generation = library.generation();
        let (_last, mut notices) = (std::mem::take(held), Vec::new());
        for (path, file) in &wishes.files {
            let Some(Loaded { value, trouble }) = getter(file).map(|get| get(library, file)) else {
                continue;
            };
            let fault = trouble.map(|trouble| trouble.of(file, path.clone()));
            let result = fault
                .as_ref()
                .map(|it| Err(it.cause().to_owned()))
                .or(value.as_ref().map(|_| Ok(None)));
            notices.extend(result.map(|result| Notice::Loaded(file.clone(), result)));
            fault.into_iter().for_each(|problem| self.problems.report(problem));
            held.extend(value);
        }
        notices.into_iter().fold(false, |any, notice| self.notice(notice) | any)
    }
}
