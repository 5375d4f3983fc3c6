//! Processes that a test starts, and waiting for what they do.

use std::fs::File;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::programs::VARIABLE;

/// Tries until there is an answer. The limit is far above what any machine should need.
#[track_caller]
pub fn wait_for<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// A command that runs one of the test programs with no display and no sound card.
pub fn program(name: &str) -> Command {
    program_at(&std::env::current_exe().unwrap(), name)
}

pub fn program_at(executable: &Path, name: &str) -> Command {
    let mut command = Command::new(executable);
    command.env(VARIABLE, name).env("ALSA_CONFIG_PATH", "/dev/null").env_remove("RUST_BACKTRACE");
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "WGPU_BACKEND"] {
        command.env_remove(variable);
    }
    command
}

/// A process whose output goes to files, and which is ended when this is dropped.
pub struct Running {
    child: Child,
    folder: TempDir,
}

impl Running {
    pub fn start(command: &mut Command) -> Running {
        let folder = tempfile::tempdir().unwrap();
        let [out, err] = ["out", "err"].map(|name| File::create(folder.path().join(name)).unwrap());
        let child = command.stdout(out).stderr(err).spawn().unwrap_or_else(|cause| {
            panic!("cannot start {:?} ({cause}); scripts/test installs it", command.get_program())
        });
        Running { child, folder }
    }

    /// Runs a command to its end, which must be a good one.
    #[track_caller]
    pub fn complete(command: &mut Command) -> Running {
        let mut running = Running::start(command);
        assert!(running.wait().success(), "{command:?} failed: {}", running.stderr());
        running
    }

    pub fn wait(&mut self) -> ExitStatus {
        wait_for("a process to end", || self.child.try_wait().unwrap())
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub fn bytes(&self) -> Vec<u8> {
        std::fs::read(self.folder.path().join("out")).unwrap()
    }

    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    pub fn stderr(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("err")).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprint!("{}", self.stderr());
        }
    }
}
