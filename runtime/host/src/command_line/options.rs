//! Reading the command line.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use lexopt::prelude::*;

use crate::live::Wish;
use crate::sim::frames::FrameGrid;

pub(super) const HELP: &str = "\
With no options the program runs in a window.

Options:
  --render FILE   Write FILE, with no window: .wav, .mp4, .webm, .gif, a .png of the
                  frame at --seconds, or a name like frames/####.png for every frame
  --seconds N     Stop after N seconds (for --render: the tape's length, or 10)
  --from N        Skip the first N seconds of a render, a replay or a windowless trace
  --size WxH      The size of the window, or of the render
  --fps N         Frames a second (the monitor's rate, or 60)
  --record FILE   Write the run's frames and input to a tape
  --replay FILE   Take frames and input from a tape
  --resume FILE   Fast-forward through a tape, if it exists, then go on live and add to it
  --devices       List the audio devices
  --device NAME   Play through the audio device with this id or name
  --buffer N      Ask the audio device for a buffer of N frames
  --trace         Print the trace; with --seconds, with no window and at full speed
  --strict        Exit with status 1 if there was any problem
  --help          Print this
";

#[derive(Debug, Default, PartialEq)]
pub(super) struct Options {
    pub render: Option<PathBuf>,
    pub seconds: Option<f64>,
    pub from: Option<f64>,
    pub size: Option<[u32; 2]>,
    pub fps: Option<f64>,
    pub record: Option<PathBuf>,
    pub replay: Option<PathBuf>,
    pub resume: Option<PathBuf>,
    pub devices: bool,
    pub device: Wish,
    pub trace: bool,
    pub strict: bool,
    pub help: bool,
}

impl Options {
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Options, lexopt::Error> {
        const SECONDS: RangeInclusive<f64> = 0.0..=1e7;
        let (mut parser, mut options) = (lexopt::Parser::from_args(arguments), Options::default());
        while let Some(argument) = parser.next()? {
            match argument {
                Long("render") => options.render = Some(file("render", &mut parser)?),
                Long("seconds") => options.seconds = Some(number("seconds", SECONDS, &mut parser)?),
                Long("from") => options.from = Some(number("from", SECONDS, &mut parser)?),
                Long("size") => options.size = Some(size(&parser.value()?.string()?)?),
                Long("fps") => options.fps = Some(number("fps", FrameGrid::RATES, &mut parser)?),
                Long("record") => options.record = Some(file("record", &mut parser)?),
                Long("replay") => options.replay = Some(file("replay", &mut parser)?),
                Long("resume") => options.resume = Some(file("resume", &mut parser)?),
                Long("devices") => options.devices = true,
                Long("device") => options.device.device = Some(parser.value()?.string()?),
                Long("buffer") => {
                    options.device.buffer =
                        Some(number("buffer", 16.0..=8192.0, &mut parser)? as u32)
                }
                Long("trace") => options.trace = true,
                Long("strict") => options.strict = true,
                Long("help") | Short('h') => options.help = true,
                _ => return Err(argument.unexpected()),
            }
        }
        options.conflict().map_or(Ok(options), |conflict| Err(conflict.into()))
    }

    /// Whether the run has no window and no clock.
    pub fn is_offline(&self) -> bool {
        self.render.is_some() || self.trace && self.seconds.is_some()
    }

    fn conflict(&self) -> Option<&'static str> {
        let tapes = [&self.record, &self.replay, &self.resume].into_iter().flatten().count();
        if tapes > 1 {
            Some("give only one of --record, --replay and --resume")
        } else if self.is_offline() && (self.record.is_some() || self.resume.is_some()) {
            Some(
                "--record and --resume need a live run, which --render or --trace with --seconds is not",
            )
        } else if self.from.is_some() && !self.is_offline() && self.replay.is_none() {
            Some("--from needs --render, --replay, or --trace with --seconds")
        } else {
            None
        }
    }
}

/// A value that looks like the next option is more likely a forgotten name than a file.
fn file(option: &str, parser: &mut lexopt::Parser) -> Result<PathBuf, lexopt::Error> {
    let attached = parser.optional_value();
    match attached.map_or_else(|| parser.value(), Ok)? {
        name if name.is_empty() || name.as_encoded_bytes().starts_with(b"--") => {
            Err(format!("--{option} needs the name of a file, not {name:?}").into())
        }
        name => Ok(name.into()),
    }
}

fn number(
    option: &str,
    range: RangeInclusive<f64>,
    parser: &mut lexopt::Parser,
) -> Result<f64, lexopt::Error> {
    let (text, least, most) = (parser.value()?.string()?, range.start(), range.end());
    let wrong = || format!("--{option} takes a number from {least} to {most}, not {text:?}").into();
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(wrong)
}

fn size(text: &str) -> Result<[u32; 2], lexopt::Error> {
    let side = |side: &str| side.parse().ok().filter(|side| (1..=8192).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    size.ok_or_else(|| {
        format!("--size takes sides of 1 to 8192, like 1280x720, not {text:?}").into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options, String> {
        Options::parse(line.split(' ').map(Into::into)).map_err(|error| error.to_string())
    }

    #[test]
    fn values_follow_a_space_or_an_equals_sign() {
        let expected = Options {
            render: Some("-a.mp4".into()),
            seconds: Some(2.5),
            size: Some([64, 48]),
            strict: true,
            ..Options::default()
        };
        assert_eq!(parse("--render -a.mp4 --seconds=2.5 --size 64x48 --strict"), Ok(expected));
    }

    #[test]
    fn each_mistake_names_its_option() {
        for (line, expected) in [
            ("--rendr a.wav", "invalid option '--rendr'"),
            ("--record", "missing argument for option '--record'"),
            ("--record --trace", "--record needs the name of a file"),
            ("--seconds -1", "--seconds takes a number from 0 to"),
            ("--seconds NaN", "--seconds takes a number from 0 to"),
            ("--fps 0", "--fps takes a number from 0.01 to 1000"),
            ("--size 0x10", "--size takes sides of 1 to 8192"),
            ("--replay a --resume b", "give only one of"),
            ("--render a.wav --record b", "--record and --resume need a live run"),
            ("--buffer 8", "--buffer takes a number from 16 to 8192"),
            ("--from 3", "--from needs"),
        ] {
            assert!(parse(line).unwrap_err().starts_with(expected), "{line}: {:?}", parse(line));
        }
    }
}
