//! Videos, through an `ffmpeg` process.
//!
//! Pictures are encoded as they come, and the sound is kept in a file until the end. A second pass
//! joins them, so no more than a few frames are ever in memory.

use std::ffi::OsString;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::draft::Draft;
use crate::{Error, Image};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Container {
    Mp4,
    Webm,
    Gif,
}

/// Converts as players expect of a video that says it is BT.709 with sRGB's curve. Chroma at half
/// size needs even sides, so an odd one is stretched by a pixel.
const YUV: &str = "-vf scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709:out_range=tv \
                   -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 \
                   -color_trc iec61966-2-1 -color_range tv";

pub(super) struct Video {
    container: Container,
    rate: f64,
    result: Draft,
    /// Started by the first picture, which gives the size.
    encoder: Option<Ffmpeg>,
    pictures: Draft,
}

impl Video {
    pub fn start(file: &Path, container: Container, rate: f64) -> Result<Video, Error> {
        let (result, pictures) = (Draft::new(file)?, Draft::new(file)?);
        Ok(Video { container, rate, result, encoder: None, pictures })
    }

    /// A place for the sound to be written.
    pub fn sound(&self) -> Result<Draft, Error> {
        Draft::new(self.result.target())
    }

    pub fn add(&mut self, picture: &Image) -> Result<(), Error> {
        let encoder = match &mut self.encoder {
            Some(encoder) => encoder,
            none => {
                let (width, height, rate) = (picture.width(), picture.height(), self.rate);
                let output = match self.container {
                    Container::Mp4 => format!("{YUV} -c:v libx264 -preset veryfast -crf 18 -f mp4"),
                    Container::Webm => format!(
                        "{YUV} -c:v libvpx-vp9 -deadline realtime -cpu-used 7 -crf 26 -b:v 0 -f webm"
                    ),
                    // A GIF's delays are hundredths of a second, and browsers slow down any under two.
                    Container::Gif => {
                        format!("-vf fps={} -c:v ffv1 -f nut", rate / (rate / 50.0).ceil())
                    }
                };
                let input =
                    format!("-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {rate}");
                let options = format!("{input} -i pipe:0 {output}");
                none.insert(Ffmpeg::start(&[], &options, &self.pictures)?)
            }
        };
        let input = encoder.child.stdin.as_mut().expect("it is piped until the end");
        match input.write_all(picture.pixels().as_flattened()) {
            Ok(()) => Ok(()),
            // Its own words say more than "broken pipe".
            Err(cause) => encoder.wait(&self.result).and(Err(self.result.failed(cause))),
        }
    }

    pub fn finish(mut self, sound: &Draft) -> Result<(), Error> {
        self.encoder.iter_mut().try_for_each(|encoder| encoder.wait(&self.result))?;
        let run = |inputs: &[&Draft], options, output| {
            Ffmpeg::start(inputs, options, output)?.wait(output)
        };
        let (both, palette) = ([&self.pictures, sound], self.sound()?);
        match self.container {
            Container::Mp4 => {
                let options = "-c:v copy -c:a aac -b:a 192k -movflags +faststart -f mp4";
                run(&both, options, &self.result)?;
            }
            Container::Webm => {
                run(&both, "-c:v copy -c:a libopus -b:a 160k -f webm", &self.result)?
            }
            Container::Gif => {
                run(&[&self.pictures], "-vf palettegen -c:v png -f image2pipe", &palette)?;
                let options = "-lavfi paletteuse=dither=bayer:bayer_scale=4 -f gif";
                run(&[&self.pictures, &palette], options, &self.result)?;
            }
        }
        self.result.keep().map(drop)
    }
}

/// A running `ffmpeg`, which is ended if it is dropped.
struct Ffmpeg {
    child: Child,
    /// A file and not a pipe, so that it can never fill up.
    messages: std::fs::File,
}

impl Ffmpeg {
    /// `options` are this module's own words. A user's file name is only ever an absolute path
    /// after `file:`, so it cannot be read as an option or a protocol.
    fn start(inputs: &[&Draft], options: &str, output: &Draft) -> Result<Ffmpeg, Error> {
        let name =
            |draft: &Draft| OsString::from_iter(["file:".as_ref(), draft.path().as_os_str()]);
        let mut command = Command::new("ffmpeg");
        command.args(["-loglevel", "error", "-nostdin", "-y"]);
        for input in inputs {
            command.arg("-i").arg(name(input));
        }
        command.args(options.split_whitespace()).arg(name(output));
        let started = tempfile::tempfile().and_then(|messages| {
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(messages.try_clone()?);
            Ok(command.spawn().map(|child| Ffmpeg { child, messages }))
        });
        started.map_err(|cause| output.failed(cause))?.map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => output.failed(
                "a video needs ffmpeg, which is not on the PATH. Install it, or export a WAV and PNGs",
            ),
            _ => output.failed(format_args!("ffmpeg cannot be started: {cause}")),
        })
    }

    /// Closes its input and waits for its end.
    fn wait(&mut self, output: &Draft) -> Result<(), Error> {
        let status = self.child.wait().map_err(|cause| output.failed(cause))?;
        let mut said = Vec::new();
        let read = self.messages.rewind().and_then(|()| self.messages.read_to_end(&mut said));
        read.map_err(|cause| output.failed(cause))?;
        // It can end with status 0 after failing to write, but it is never silent about that.
        if status.success() && said.is_empty() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&said);
        Err(output.failed(format_args!("ffmpeg failed ({status}): {}", said.trim())))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
