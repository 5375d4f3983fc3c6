//! Reading and decoding files, away from the logic thread.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

use sonorama_dsl::Asset;

use super::logic::Letter;
use crate::assets::Assets;

/// Enough that a short effect does not queue behind a few long pieces of music.
const THREADS: usize = 4;

/// Threads that load what they are asked for. They end with it.
pub(super) struct Loader {
    requests: Sender<Asset>,
}

impl Loader {
    pub fn start(assets: &Assets, logic: &Sender<Letter>) -> Loader {
        let (requests, queue) = mpsc::channel();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..THREADS {
            let (queue, assets, logic) = (queue.clone(), assets.clone(), logic.clone());
            let next = move || queue.lock().ok()?.recv().ok();
            std::thread::spawn(move || {
                while let Some(asset) = next() {
                    let clip = assets.clip(&asset);
                    if logic.send(Letter::Loaded(asset, clip)).is_err() {
                        break;
                    }
                }
            });
        }
        Loader { requests }
    }

    pub fn request(&self, asset: Asset) {
        self.requests.send(asset).expect("the loaders outlive the logic thread");
    }
}
