//! What a scene wants of the audio device.

use sonorama_dsl::Output;
use sonorama_dsl::tree::Hearing;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Wish {
    pub device: Option<String>,
    pub buffer: Option<u32>,
    /// The most that any scene has had, since a device is not opened again only to have fewer.
    pub channels: usize,
}

impl Wish {
    /// What follows this one in a scene, unless the command line has `chosen` otherwise.
    pub fn next(&self, hearing: &Hearing, chosen: &Wish) -> Wish {
        let channels =
            if matches!(hearing.output, Output::Ambix(_)) { 2 } else { hearing.output.channels() };
        Wish {
            device: chosen
                .device
                .clone()
                .or_else(|| hearing.device.as_ref().map(ToString::to_string)),
            buffer: chosen.buffer.or(hearing.buffer),
            channels: channels.max(self.channels).max(2),
        }
    }
}
