//! Running a program offline into a file.

mod video;

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use sonorama_dsl::Time;
use sonorama_engine::{App, Engine};

use self::video::{Container, Video};
use crate::audio::wav;
use crate::draft::Draft;
use crate::sim::frames::FrameGrid;
use crate::sim::offline::{Ear, Offline};
use crate::{Error, Image};

/// Is shown the engine after each step, of at most a tenth of a second.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(&Engine);

/// A file to be made of the next seconds of a run.
pub(crate) struct Export {
    file: PathBuf,
    kind: Kind,
    seconds: f64,
    /// In pixels, where it is not to be the window's.
    size: Option<[u32; 2]>,
}

#[derive(Clone, Copy)]
enum Kind {
    Sound,
    Still,
    Sequence,
    Video(Container),
}

impl Export {
    /// Checks what can be checked before anything is run.
    pub fn new(file: &Path, seconds: f64, size: Option<[u32; 2]>) -> Result<Export, Error> {
        let refuse = |cause| Err(Error::file("write", file, cause));
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        let kind = match extension.to_str() {
            Some("wav") => Kind::Sound,
            Some("png") if numbered(file, 0).is_some() => Kind::Sequence,
            Some("png") => Kind::Still,
            Some("mp4") => Kind::Video(Container::Mp4),
            Some("webm") => Kind::Video(Container::Webm),
            Some("gif") => Kind::Video(Container::Gif),
            _ => return refuse("its name must end in .wav, .png, .mp4, .webm or .gif"),
        };
        match kind {
            Kind::Sound | Kind::Video(_) if seconds > wav::LONGEST_SECONDS.into() => {
                refuse(wav::TOO_LONG)
            }
            Kind::Sequence | Kind::Video(_) if Time::from_seconds(seconds) == Time::ZERO => {
                refuse("zero seconds have no frames")
            }
            _ => Ok(Export { file: file.to_owned(), kind, seconds, size }),
        }
    }

    pub fn run(
        self,
        offline: &mut Offline,
        app: &mut dyn App,
        watch: Watcher,
    ) -> Result<(), Error> {
        let end = offline.now() + self.seconds;
        let mut reel = Reel { offline, app, watch, end, size: self.size };
        match self.kind {
            Kind::Sound => {
                let draft = Draft::new(&self.file)?;
                with_sound(&draft, |ear| reel.run_to(end, ear))?;
                draft.keep().map(drop)
            }
            Kind::Still => {
                reel.run_to(end, &mut |_| Ok(()))?;
                reel.shoot(&mut |_| Ok(()))?.save(&self.file)
            }
            Kind::Sequence => reel.frames(&mut |_| Ok(()), |number, picture| {
                picture.save(numbered(&self.file, number).expect("that made it a sequence"))
            }),
            Kind::Video(container) => {
                let mut video = Video::start(&self.file, container, reel.offline.frames.rate())?;
                let sound = video.sound()?;
                with_sound(&sound, |ear| reel.frames(ear, |_, picture| video.add(picture)))?;
                video.finish(&sound)
            }
        }
    }
}

/// Takes sound, and can fail to store it.
type Sink<'a> = &'a mut dyn FnMut(&[[f32; 2]]) -> Result<(), Error>;

/// Fills a draft with a WAV file of the sound that `run` gives.
fn with_sound(draft: &Draft, run: impl FnOnce(Sink) -> Result<(), Error>) -> Result<(), Error> {
    let failed = |cause| draft.failed(cause);
    let mut wav =
        wav::Writer::new(BufWriter::new(draft.file()), wav::Depth::Float).map_err(failed)?;
    run(&mut |frames| wav.write(frames.iter().copied()).map_err(failed))?;
    wav.finish().map_err(failed)
}

/// A run that stops at a set time, or once the program has quit and its sound has faded.
pub(crate) struct Reel<'a> {
    pub offline: &'a mut Offline,
    pub app: &'a mut dyn App,
    pub watch: Watcher<'a>,
    pub end: Time,
    pub size: Option<[u32; 2]>,
}

impl Reel<'_> {
    /// Runs up to `time`, unless it ends first.
    pub fn run_to(&mut self, time: Time, sink: Sink) -> Result<(), Error> {
        while self.offline.now() < time.min(self.end) {
            // No longer than the last fade, so that a quit within a step is not overrun.
            self.step(time.min(self.end).min(self.offline.now() + Engine::LAST_FADE), sink)?;
        }
        Ok(())
    }

    fn step(&mut self, to: Time, sink: Sink) -> Result<(), Error> {
        let mut stored = Ok(());
        let ear: Ear = &mut |frames| stored = stored.clone().and_then(|()| sink(frames));
        self.offline.advance(to, self.app, ear);
        if let Some(quit) = self.offline.engine.ended_at() {
            self.end = self.end.min(quit + Engine::LAST_FADE);
        }
        (self.watch)(&self.offline.engine);
        stored
    }

    /// Runs the present instant, and draws what it leaves.
    fn shoot(&mut self, sink: Sink) -> Result<Image, Error> {
        let time = self.offline.now();
        self.step(time.next(), sink)?;
        self.offline.stage_frame(time);
        // The first picture settles the size, since a video has only one.
        let viewport = self.offline.engine.viewport();
        let window = (viewport.size * viewport.scale).round().as_uvec2().into();
        let [width, height] = *self.size.get_or_insert(window);
        self.offline.picture(width, height)
    }

    fn frames(
        &mut self,
        sink: Sink,
        mut keep: impl FnMut(u64, &Image) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut frames = FrameGrid::new(self.offline.now(), self.offline.frames.rate());
        for number in 0.. {
            keep(number, &self.shoot(sink)?)?;
            frames.pass();
            self.run_to(frames.next(), sink)?;
            if self.offline.now() >= self.end {
                break;
            }
        }
        Ok(())
    }
}

/// `file` with a number in place of the `#`s that end its stem, if there are any.
fn numbered(file: &Path, number: u64) -> Option<PathBuf> {
    let stem = file.file_stem()?.to_str()?;
    let before = stem.strip_suffix('#')?.trim_end_matches('#');
    let (digits, extension) = (stem.len() - before.len(), file.extension()?.display());
    Some(file.with_file_name(format!("{before}{number:0digits$}.{extension}")))
}
