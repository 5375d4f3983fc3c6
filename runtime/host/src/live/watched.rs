//! Tells the front of a change to the window as soon as a scene has it. That cannot wait for a
//! frame, since under a cap the next may be 100 s away.

use std::cell::RefCell;

use sonorama_dsl::Window;
use sonorama_dsl::tree::{Message, Tree};
use sonorama_engine::App;

use super::front::Note;
use crate::wanted;

/// A program, with an eye on the window of each of its scenes.
pub(super) struct Watched<'a> {
    app: &'a mut dyn App,
    notify: &'a dyn Fn(Note),
    told: RefCell<Window>,
}

impl<'a> Watched<'a> {
    pub fn new(app: &'a mut dyn App, notify: &'a dyn Fn(Note)) -> Watched<'a> {
        Watched { app, notify, told: RefCell::new(sonorama_dsl::window()) }
    }
}

impl App for Watched<'_> {
    fn update(&mut self, message: Message) {
        self.app.update(message);
    }

    fn view(&self) -> Tree {
        let (scene, mut told) = (self.app.view(), self.told.borrow_mut());
        if wanted::follow(&mut told, &scene).is_some() {
            (self.notify)(Note::Window(told.clone()));
        }
        scene
    }
}
