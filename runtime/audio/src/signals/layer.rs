//! One signal of a voice, which crossfades when its structure changes.

use sonorama_core::Machine;
use sonorama_dsl::Signal;

const CROSSFADE: u32 = crate::fade::JOIN as u32;

/// With no machine, a layer is a steady 1.
type Slot = Option<Box<Machine>>;

pub struct Layer {
    current: Slot,
    /// What is fading out, if any samples of that are `left`.
    old: Slot,
    left: u32,
    /// What comes once that crossfade is over, if it is `waiting`. Otherwise it is done with.
    next: Slot,
    waiting: bool,
}

impl Layer {
    pub fn new(current: Slot) -> Layer {
        Layer { current, old: None, left: 0, next: None, waiting: false }
    }

    /// Whether it is a steady 1.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.current.is_none() && self.left == 0 && !self.waiting
    }

    /// Crossfades to what is in `slot`, and leaves there what is no longer needed.
    pub fn replace(&mut self, slot: &mut Slot) {
        std::mem::swap(&mut self.next, slot);
        self.waiting = true;
    }

    pub fn retune(&mut self, signal: &Signal, samples: u64) {
        let newest = if self.waiting { &mut self.next } else { &mut self.current };
        newest.iter_mut().for_each(|machine| machine.retune(signal, samples));
    }

    pub fn release(&mut self) {
        for machine in [&mut self.current, &mut self.old, &mut self.next].into_iter().flatten() {
            machine.release();
        }
    }

    /// For how many samples it can be silent and then sound again.
    pub fn memory(&self) -> u64 {
        self.current.as_ref().map_or(0, |machine| machine.memory())
    }

    pub fn skip(&mut self, samples: u64, pitch: f32) {
        self.left = self.left.saturating_sub(samples.try_into().unwrap_or(u32::MAX));
        self.current.iter_mut().for_each(|machine| machine.skip(samples, pitch.into()));
    }

    /// Overwrites at most a block of samples.
    pub fn read(&mut self, pitch: f32, mut out: &mut [f32]) {
        while !out.is_empty() {
            if self.waiting && self.left == 0 {
                if let (Some(new), Some(old)) = (&mut self.next, &mut self.current) {
                    new.take_over(old);
                }
                std::mem::swap(&mut self.old, &mut self.next);
                std::mem::swap(&mut self.old, &mut self.current);
                (self.left, self.waiting) = (CROSSFADE, false);
            }
            let count = if self.left > 0 { out.len().min(self.left as usize) } else { out.len() };
            let (part, rest) = out.split_at_mut(count);
            play(&mut self.current, pitch, part, |out, new| *out = new);
            if self.left > 0 {
                play(&mut self.old, pitch, part, |out, old| {
                    *out += (old - *out) * (self.left as f32 / CROSSFADE as f32);
                    self.left -= 1;
                });
            }
            out = rest;
        }
    }
}

fn play(slot: &mut Slot, pitch: f32, out: &mut [f32], mut put: impl FnMut(&mut f32, f32)) {
    match slot {
        Some(machine) => {
            let samples = machine.run(out.len(), pitch.into());
            out.iter_mut().zip(samples).for_each(|(out, sample)| put(out, *sample as f32));
        }
        None => out.iter_mut().for_each(|out| put(out, 1.0)),
    }
}
