//! A private X server, with a pair of hands and a camera.

use std::process::Command;

use sonorama::Image;

use crate::neighbour::Neighbour;
use crate::running::{Running, wait_for};

pub struct Desktop {
    display: String,
    _server: Running,
}

impl Desktop {
    pub fn start() -> Desktop {
        let arguments = "-displayfd 1 -screen 0 1024x768x24 -nolisten tcp -noreset";
        let server = Running::start(Command::new("Xvfb").args(arguments.split(' ')));
        let number = wait_for("Xvfb", || server.stdout().strip_suffix('\n').map(str::to_owned));
        Desktop { display: format!(":{number}"), _server: server }
    }

    /// Makes a command use this desktop.
    pub fn host<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env("XDG_RUNTIME_DIR", std::env::temp_dir())
    }

    /// Another client of this desktop.
    pub fn neighbour(&self) -> Neighbour {
        Neighbour::connect(&self.display)
    }

    /// Runs `xdotool` with these words.
    pub fn act(&self, words: &str) -> String {
        Running::complete(self.host(Command::new("xdotool").args(words.split(' ')))).stdout()
    }

    /// Waits for the window with this title, gives it the keyboard, and returns its id.
    pub fn focus(&self, title: &str) -> String {
        let window = self.act(&format!("search --sync --onlyvisible --name ^{title}$"));
        self.act(&format!("windowfocus --sync {}", window.trim()));
        window.trim().to_owned()
    }

    pub fn screenshot(&self, window: &str) -> Image {
        let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
        Running::complete(
            self.host(Command::new("import").args(["-window", window]).arg(file.path())),
        );
        Image::load(file.path()).unwrap()
    }
}
