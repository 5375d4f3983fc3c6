//! Running a program offline into a file.

mod sequence;
mod video;

use std::path::{Path, PathBuf};

use sonorama_audio::Channels;
use sonorama_dsl::{Output, Time};
use sonorama_engine::App;

use self::sequence::Sequence;
use self::video::{Container, Video};
use crate::audio::wav;
use crate::draft::Draft;
use crate::reel::{Reel, Sink, Watcher};
use crate::sim::frames::FrameGrid;
use crate::sim::offline::Offline;
use crate::{Error, Image};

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
            Some("png") if Sequence::is_named(file) => Kind::Sequence,
            Some("png") => Kind::Still,
            Some("mp4") => Kind::Video(Container::Mp4),
            Some("webm") => Kind::Video(Container::Webm),
            Some("gif") => Kind::Video(Container::Gif),
            _ => return refuse("its name must end in .wav, .png, .mp4, .webm or .gif"),
        };
        match kind {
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
        if let Some(end) = offline.engine.ended_at().filter(|end| *end < offline.now()) {
            return Err(Error::file(
                "write",
                &self.file,
                format!("the program quit at {end} s, before its start"),
            ));
        }
        let end = offline.now() + self.seconds;
        // A video has no way to say that its sound is ambisonic.
        let output = offline.engine.hearing().output;
        let is_folded = matches!((self.kind, output), (Kind::Video(_), Output::Ambix(_)));
        offline.prepare(if is_folded { Channels::Of(Output::Stereo) } else { Channels::Next });
        if matches!(self.kind, Kind::Sound | Kind::Video(_)) {
            let channels = if is_folded { 2 } else { output.channels() };
            wav::check_length(end.samples() - offline.now().samples(), channels)
                .map_err(|cause| Error::file("write", &self.file, cause))?;
        }
        let mut camera = Camera { reel: Reel { offline, app, watch, end }, size: self.size };
        match self.kind {
            Kind::Sound => {
                let draft = Draft::new(&self.file)?;
                with_sound(&draft, |ear| camera.reel.run_to(end, ear))?;
                draft.keep().map(drop)
            }
            Kind::Still => {
                camera.reel.run_to(end, &mut |_| Ok(()))?;
                camera.shoot(&mut |_| Ok(()))?.save(&self.file)
            }
            Kind::Sequence => {
                let mut sequence = Sequence::start(&self.file)?;
                camera.frames(&mut |_| Ok(()), |picture| sequence.add(picture))?;
                sequence.finish()
            }
            Kind::Video(container) => {
                let mut video =
                    Video::start(&self.file, container, camera.reel.offline.frames.rate())?;
                let sound = video.sound()?;
                with_sound(&sound, |ear| camera.frames(ear, |picture| video.add(picture)))?;
                video.finish(&sound)
            }
        }
    }
}

/// Fills a draft with a WAV file of the sound that `run` gives.
fn with_sound(draft: &Draft, run: impl FnOnce(Sink) -> Result<(), Error>) -> Result<(), Error> {
    let failed = |cause| draft.failed(cause);
    let mut wav = wav::Writer::new(draft.file(), wav::Depth::Float);
    run(&mut |stretch| wav.write(stretch.channels()).map_err(failed))?;
    wav.finish().map_err(failed)
}

/// Takes pictures of a run.
struct Camera<'a> {
    reel: Reel<'a>,
    size: Option<[u32; 2]>,
}

impl Camera<'_> {
    /// Runs the present instant, and draws what it leaves.
    fn shoot(&mut self, sink: Sink) -> Result<Image, Error> {
        let time = self.reel.offline.now();
        self.reel.step(time.next(), sink)?;
        let offline = &mut *self.reel.offline;
        if !offline.holds_its_picture() {
            offline.stage_frame(time);
        }
        // The first picture settles the size, since a video has only one.
        let viewport = offline.engine.viewport();
        let window = (viewport.size * viewport.scale).round().as_uvec2().into();
        let [width, height] = *self.size.get_or_insert(window);
        offline.studio.picture(&offline.easel, width, height)
    }

    fn frames(
        &mut self,
        sink: Sink,
        mut keep: impl FnMut(&Image) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut frames = FrameGrid::new(self.reel.offline.now(), self.reel.offline.frames.rate());
        while self.reel.offline.now() < self.reel.end {
            keep(&self.shoot(sink)?)?;
            frames.pass();
            self.reel.run_to(frames.next(), sink)?;
        }
        Ok(())
    }
}
