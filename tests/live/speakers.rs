//! A private PulseAudio server, and a recording of all that it plays.

use std::path::Path;
use std::process::Command;

use sonorama::{Audio, Time};

use crate::running::{Running, wait_for};

pub struct Speakers<const CHANNELS: usize> {
    recorder: Running,
    _server: Running,
}

/// Makes a command use the server that lives in `folder`, whether or not that is running.
pub fn connect<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    // ALSA is pointed at the server outright, so no card of the machine's own is ever opened.
    let config = folder.join("alsa.conf");
    std::fs::write(&config, "pcm.!default { type pulse }\n").unwrap();
    command.env("ALSA_CONFIG_PATH", config).env("HOME", folder).env("XDG_RUNTIME_DIR", folder);
    command.env("PULSE_SERVER", format!("unix:{}/socket", folder.display()))
}

impl<const CHANNELS: usize> Speakers<CHANNELS> {
    pub fn start(folder: &Path) -> Self {
        let map = ["front-left", "front-right", "front-center", "lfe", "rear-left", "rear-right"]
            [..CHANNELS]
            .join(",");
        let socket = folder.join("socket");
        let _ = std::fs::remove_file(&socket);
        let mut server = Command::new("pulseaudio");
        server.args(
            "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm".split(' '),
        );
        let sink = "module-null-sink sink_name=n rate=48000 format=float32le norewinds=1";
        server.args(["-L", &format!("{sink} channels={CHANNELS} channel_map={map}")]);
        let protocol =
            format!("module-native-protocol-unix socket={} auth-anonymous=1", socket.display());
        let server = Running::start(connect(server.args(["-L", &protocol]), folder));
        wait_for("PulseAudio", || socket.exists().then_some(()));

        let format = "-d n.monitor --latency-msec=20 --format=float32le --rate=48000 --raw";
        let arguments = format!("{format} --channels={CHANNELS} --channel-map={map}");
        let recorder =
            Running::start(connect(Command::new("parec").args(arguments.split(' ')), folder));
        wait_for("a recording", || (!recorder.bytes().is_empty()).then_some(()));
        Speakers { recorder, _server: server }
    }

    /// All that has been played.
    pub fn recording(&self) -> Audio {
        let bytes = self.recorder.bytes();
        let samples: Vec<f32> =
            bytes.as_chunks().0.iter().map(|x| f32::from_le_bytes(*x)).collect();
        Audio::new(samples.as_chunks::<CHANNELS>().0.iter().copied())
    }

    /// What is played over the next `seconds`.
    pub fn listen(&self, seconds: f64) -> Audio {
        let from = self.recording().seconds();
        let enough = |all: &Audio| all.len() as u64 > Time::from_seconds(from + seconds).samples();
        wait_for("sound", || Some(self.recording()).filter(enough)).span(from..from + seconds)
    }

    pub fn wait_for_sound(&self) {
        wait_for("the program to sound", || (self.listen(0.1).level() > -50.0).then_some(()));
    }
}
