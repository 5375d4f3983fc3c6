//! Keeping an audio device open for as long as there is one.

mod device;
mod edge;

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

pub(super) use self::device::open;
pub use self::device::{Device, devices};
pub(super) use self::edge::Edge;
use super::player::Player;
use super::{Log, Wish};

/// How often a stream is checked for life.
const POLL: Duration = Duration::from_millis(100);
/// Polls with no callback after which a stream is lost: at first, and once it has played.
/// They are counted, and not timed, so that a suspended machine does not lose its device.
const SILENT_POLLS: [u32; 2] = [30, 5];
const REOPEN: Duration = Duration::from_millis(500);
/// Polls between two looks for a device that was wished for and absent.
const SEARCH_POLLS: u32 = 20;

/// Opens a device and has it call an [`Edge`] until what is returned is dropped.
pub(super) type Opener = Box<dyn FnMut(Plug, &Wish) -> Result<Opened, String> + Send>;

pub(super) struct Opened {
    pub _stream: Box<dyn Any>,
    /// The ways in which it is not what was wished for.
    pub caveats: Vec<String>,
    /// Whether one that is has come.
    pub is_superseded: Box<dyn Fn() -> bool>,
}

/// What a stream is connected to.
#[derive(Clone)]
pub(super) struct Plug {
    player: Arc<Player>,
    health: Arc<Health>,
}

#[derive(Default)]
struct Health {
    callbacks: AtomicU64,
    /// The system has said that the device is gone. Most errors do not mean that.
    gone: AtomicBool,
    /// It has said that the stream must be opened anew, as some do when the default changes.
    outdated: AtomicBool,
    /// The stream is about to be closed, and should fade out.
    leaving: AtomicBool,
    /// The device takes sound as fast as it is made, so it is no clock.
    unpaced: AtomicBool,
}

/// The thread that opens and watches the device. It waits for the first wish. Dropping this closes
/// the device.
pub(super) struct Keeper {
    /// `None` ends the thread.
    pub wishes: Sender<Option<Wish>>,
    stopped: Receiver<()>,
}

/// Why a stream is closed.
enum Ending {
    Stop,
    /// Another is to be opened at once.
    Change,
    Loss,
}

impl Keeper {
    pub fn start(open: Opener, player: &Arc<Player>, log: Log) -> Keeper {
        let ((wishes, inbox), (done, stopped)) = (mpsc::channel(), mpsc::channel());
        let player = player.clone();
        std::thread::spawn(move || {
            if let Ok(Some(wish)) = inbox.recv() {
                Watch { inbox, wish }.keep(open, &player, &log);
            }
            drop(done);
        });
        Keeper { wishes, stopped }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // Not a join: a sound server that hangs must not keep the program from ending.
        let _ = self.wishes.send(None);
        let _ = self.stopped.recv_timeout(Duration::from_secs(1));
    }
}

struct Watch {
    inbox: Receiver<Option<Wish>>,
    wish: Wish,
}

impl Watch {
    fn keep(mut self, mut open: Opener, player: &Arc<Player>, log: &Log) {
        let (mut warned, mut said) = (false, Vec::new());
        loop {
            let health = Arc::new(Health::default());
            let trouble =
                match open(Plug { player: player.clone(), health: health.clone() }, &self.wish) {
                    Err(cause) => format!("no audio device can be opened ({cause})"),
                    Ok(opened) => {
                        opened
                            .caveats
                            .iter()
                            .filter(|it| !said.contains(*it))
                            .for_each(|it| log(it));
                        said.clone_from(&opened.caveats);
                        match self.watch(&health, &opened) {
                            Ending::Stop => return,
                            Ending::Change => {
                                health.leaving.store(true, Relaxed);
                                std::thread::sleep(POLL);
                                continue;
                            }
                            Ending::Loss if health.unpaced.load(Relaxed) => {
                                drop(opened);
                                player.give_up();
                                log("the audio device keeps no time, so the program runs silently");
                                // It would do no better another time, but another device may.
                                match self.sleep(Duration::MAX) {
                                    Some(Ending::Change) => continue,
                                    _ => return,
                                }
                            }
                            Ending::Loss => warned &= health.callbacks.load(Relaxed) == 0,
                        }
                        "the audio device was lost".to_owned()
                    }
                };
            player.give_up();
            if !std::mem::replace(&mut warned, true) {
                log(&format!("{trouble}, so the program runs silently until there is one"));
            }
            if let Some(Ending::Stop) = self.sleep(REOPEN) {
                return;
            }
        }
    }

    /// Waits, unless there is word from the run.
    fn sleep(&mut self, time: Duration) -> Option<Ending> {
        let first = match self.inbox.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => return None,
            word => word.ok().flatten(),
        };
        let Some(newest) = self.inbox.try_iter().fold(first, Option::and) else {
            return Some(Ending::Stop);
        };
        self.wish = newest;
        Some(Ending::Change)
    }

    /// Returns when the stream is of no more use.
    fn watch(&mut self, health: &Health, opened: &Opened) -> Ending {
        let (mut seen, mut silent, mut polls) = (0, 0, 0_u32);
        loop {
            if let Some(ending) = self.sleep(POLL) {
                return ending;
            }
            let callbacks = health.callbacks.load(Relaxed);
            silent =
                if std::mem::replace(&mut seen, callbacks) == callbacks { silent + 1 } else { 0 };
            let dead = silent >= SILENT_POLLS[usize::from(callbacks > 0)];
            if dead || health.gone.load(Relaxed) || health.unpaced.load(Relaxed) {
                return Ending::Loss;
            }
            polls = (polls + 1) % SEARCH_POLLS;
            if health.outdated.load(Relaxed) || (polls == 0 && (opened.is_superseded)()) {
                return Ending::Change;
            }
        }
    }
}
