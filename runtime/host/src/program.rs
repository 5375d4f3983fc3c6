//! A state, its `update` and its `view`.

use std::panic::Location;
use std::path::{Path, PathBuf};

use sonorama_dsl::tree::{Message, Tree};
use sonorama_dsl::{Scene, Time, Viewport, vec2};
use sonorama_engine::App;

use crate::assets::Assets;
use crate::live::Wish;
use crate::{Sim, Tape};

/// A whole program, ready to be run live or stepped in a [`Sim`].
#[must_use]
pub struct Program<State, Msg> {
    pub(crate) app: Typed<State, Msg>,
    pub(crate) setup: Setup,
}

/// What a program says about its surroundings.
pub(crate) struct Setup {
    pub title: String,
    pub viewport: Viewport,
    /// The command line gave that size, so it overrides the first scene's.
    pub is_size_chosen: bool,
    pub assets: Assets,
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub window: bool,
    /// Frames a second, where the monitor is not to decide.
    pub frame_rate: Option<f64>,
    /// What the command line says of the audio device.
    pub device: Wish,
    pub session: Session,
}

/// Where a run's events come from and go to, and how much of it is run live.
#[derive(Default)]
pub(crate) struct Session {
    pub tape: sonorama_engine::Tape,
    pub record: Option<PathBuf>,
    /// A replay records nothing, since it could overwrite its own tape.
    pub replaying: bool,
    /// All before this is fast-forwarded.
    pub from: Time,
    pub until: Option<Time>,
    /// Whether the trace is printed as it grows.
    pub trace: bool,
}

impl Session {
    /// Makes it the replay of a tape, which ends when that does.
    pub fn replay(&mut self, Tape(tape): Tape) {
        (self.until, self.replaying, self.tape) = (Some(tape.end()), true, tape);
    }
}

pub(crate) struct Typed<State, Msg> {
    pub state: State,
    update: Update<State, Msg>,
    view: Box<dyn Fn(&State) -> Tree + Send>,
}

type Update<State, Msg> = Box<dyn FnMut(&mut State, Msg) + Send>;

impl<State, Msg: 'static> App for Typed<State, Msg> {
    fn update(&mut self, message: Message) {
        // One of another type is from a node that kept its last good closure.
        if let Ok(message) = message.downcast() {
            (self.update)(&mut self.state, *message);
        }
    }

    fn view(&self) -> Tree {
        (self.view)(&self.state)
    }
}

impl<State, Msg: 'static> Program<State, Msg> {
    /// A program that starts in `state`. `update` is called for each message, and `view` after
    /// each instant that had one.
    #[track_caller]
    pub fn new(
        state: State,
        update: impl FnMut(&mut State, Msg) + Send + 'static,
        view: impl Fn(&State) -> Scene<Msg> + Send + 'static,
    ) -> Self {
        let view = Box::new(move |state: &State| view(state).into_tree());
        let setup = Setup {
            title: "Sonorama".into(),
            viewport: Viewport::default(),
            is_size_chosen: false,
            assets: Assets::find(Path::new(Location::caller().file())),
            window: true,
            frame_rate: None,
            device: Wish::default(),
            session: Session::default(),
        };
        Program { app: Typed { state, update: Box::new(update), view }, setup }
    }

    /// The window's title. The default is "Sonorama".
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.setup.title = title.into();
        self
    }

    /// The window's first size, in logical pixels, each held between 1 and 8,192. The default is
    /// 1280 by 720.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        let [width, height] = [width, height].map(|side| side.clamp(1, 8192) as f32);
        self.setup.viewport.size = vec2(width, height);
        self
    }

    /// Reads files from this folder, instead of from the `assets/` that lies beside the executable
    /// or beside the program's `Cargo.toml`.
    pub fn assets(mut self, folder: impl AsRef<Path>) -> Self {
        self.setup.assets = Assets::at(folder.as_ref());
        self
    }

    /// Runs live with no window, so with no need of a display or a GPU. Frames still come, at 60 a
    /// second.
    pub fn sound_only(mut self) -> Self {
        self.setup.window = false;
        self
    }

    /// Writes the outside events of a live run to a [`Tape`], as they come.
    pub fn record(mut self, file: impl AsRef<Path>) -> Self {
        self.setup.session.record = Some(file.as_ref().to_owned());
        self
    }

    /// Takes frames and input from a tape, and ignores any other for as long as that lasts. A live
    /// run ends with the tape. A `Sim` can go on from there.
    pub fn replay(mut self, tape: &Tape) -> Self {
        self.setup.session.replay(tape.clone());
        self
    }

    /// Steps it by hand, with no window or sound card.
    pub fn sim(self) -> Sim<State, Msg> {
        Sim::new(self)
    }

    /// Runs it in a window, with sound, until the window is closed or the scene holds a
    /// [`quit`](crate::quit). Call it once, from the main thread.
    ///
    /// With no audio device it warns and runs silently, until there is one.
    ///
    /// # Errors
    /// If there is no display or no GPU adapter.
    ///
    /// # Panics
    /// If `update` or `view` does: the sound is silenced, and that panic goes on from here.
    pub fn run(mut self) -> Result<(), crate::Error>
    where
        State: Send,
    {
        crate::live::run(&mut self.app, self.setup).map(drop)
    }

    /// As [`run`](Self::run), with a command line that can also export, record, replay and trace.
    /// `--help` lists its options. It ends the process, with status 1 after an error and 2 after a
    /// bad option.
    pub fn main(mut self) -> !
    where
        State: Send,
    {
        let status = crate::command_line::main(&mut self.app, self.setup);
        drop(self.app);
        std::process::exit(status)
    }
}
