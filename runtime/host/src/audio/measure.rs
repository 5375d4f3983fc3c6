//! Questions to ask of sound.

use std::collections::VecDeque;

use sonorama_audio::Spectrum;
use sonorama_dsl::Time;

use super::Audio;

const MILLISECOND: usize = Time::RATE as usize / 1000;

impl Audio {
    /// Its RMS level over all channels, in dB from full scale. Silence is minus infinity, and a
    /// sine of amplitude 1 in each is −3.01.
    pub fn level(&self) -> f32 {
        let energy: f64 = self.samples().map(|x| f64::from(x).powi(2)).sum();
        10.0 * (energy / (self.channels() * self.len().max(1)) as f64).log10() as f32
    }

    /// Its largest sample, in dB from full scale. Silence is minus infinity.
    pub fn peak(&self) -> f32 {
        20.0 * self.samples().fold(0.0, |peak, sample| sample.abs().max(peak)).log10()
    }

    /// Whether every sample is zero.
    pub fn is_silent(&self) -> bool {
        self.samples().all(|sample| sample == 0.0)
    }

    /// Which side its energy is on: from −1 (all left) to 1 (all right). Silence is 0.
    pub fn balance(&self) -> f32 {
        let [left, right] =
            [0, 1].map(|ear| self.frames().map(|it| f64::from(it[ear]).powi(2)).sum::<f64>());
        ((right - left) / (right + left).max(f64::MIN_POSITIVE)) as f32
    }

    /// Its strongest frequency above 20 Hz, in hertz, or `None` if it is silent. For a steady tone
    /// of 0.1 s or more this is within 0.1%. Of a rich sound it may be an overtone.
    pub fn pitch(&self) -> Option<f32> {
        let length = self.len().clamp(2, 1 << 15);
        let spectrum = Spectrum::new(length, (4 * length).next_power_of_two());
        let mut power: Vec<f32> = Vec::new();
        for channel in &self.channels {
            // Windows start before the sound, so that a strike at its very start counts in full.
            let lead = if self.len() > length { length / 2 } else { 0 };
            for from in (0..=(self.len() + 2 * lead).saturating_sub(length)).step_by(length / 2) {
                let silence = std::iter::repeat_n(0.0, lead.saturating_sub(from));
                let sound = channel[from.saturating_sub(lead)..].iter().copied();
                let more = spectrum.power(silence.chain(sound));
                power.resize(more.len(), 0.0);
                power.iter_mut().zip(more).for_each(|(sum, bin)| *sum += bin);
            }
        }
        let lowest = (20.0 / spectrum.spacing()).ceil() as usize;
        let top = (lowest..power.len() - 1).max_by(|a, b| power[*a].total_cmp(&power[*b]))?;
        // The peak of a parabola through the logarithms of the three highest bins.
        let [below, at, above] = [top - 1, top, top + 1].map(|bin| (power[bin] + 1e-30).ln());
        let shift =
            (0.5 * (below - above) / (below - 2.0 * at + above).min(-1e-9)).clamp(-1.0, 1.0);
        (power[top] > 0.0).then(|| (top as f32 + shift) * spectrum.spacing())
    }

    /// The program times at which it suddenly gets louder or brighter, by 8 dB or more over the
    /// 12 ms before, and not in the shadow of something much louder. They are at least 10 ms
    /// apart, and exact for a sharp attack out of silence.
    pub fn onsets(&self) -> Vec<Time> {
        let before =
            |index| self.prelude.0.get(index).filter(|_| self.prelude.0.len() == self.channels());
        let joined = |index| {
            before(index).into_iter().flatten().chain(self.channel(index)).copied().collect()
        };
        let whole = Audio::of((0..self.channels()).map(joined).collect());
        let within =
            whole.rises().into_iter().filter_map(|n| n.checked_sub(whole.len() - self.len()));
        within.map(|n| self.time_of(n)).collect()
    }

    /// The samples at which onsets are, if silence came before.
    fn rises(&self) -> Vec<usize> {
        const LOOK_BACK: usize = 12 * MILLISECOND;
        // An attack is compared with what came before it, and not with its own beginning.
        const ATTACK: usize = 2 * MILLISECOND;
        const FLOOR: f32 = 1e-4;

        // Stressing the treble tells a strike from the swell of a rumble.
        let edges = self.filtered(&[1.0, -0.95]);
        // A sound that is cut off has a sharp edge too.
        let sizes = self.filtered(&[1.0]);
        let peak = |from, to| sizes.iter().take(to).skip(from).fold(0.0, |a: f32, b| a.max(*b));
        let is_an_end = |n: usize| peak(n, n + LOOK_BACK) < 0.5 * peak(n.saturating_sub(ATTACK), n);
        let mut last_rise = None;
        let mut onsets = Vec::new();
        // The loudest edge of an attack, dying away by half in 50 ms. It hides the rattle after a blow.
        let mut masking = 0.0_f32;
        // The places of the window's falling run of maxima, so its peak is at the front.
        let mut peaks: VecDeque<usize> = VecDeque::new();
        for (n, edge) in edges.iter().enumerate() {
            if let Some(newest) = n.checked_sub(ATTACK) {
                while peaks.pop_back_if(|at| edges[*at] <= edges[newest]).is_some() {}
                peaks.push_back(newest);
                let struck = last_rise.is_some_and(|last| newest < last + LOOK_BACK);
                masking = f32::max(0.9997 * masking, if struck { edges[newest] } else { 0.0 });
                peaks.pop_front_if(|at| *at + LOOK_BACK <= newest);
            }
            let before = peaks.front().map_or(0.0, |at| edges[*at]);
            if *edge > FLOOR.max(masking).max(2.5 * before) && !is_an_end(n) {
                if last_rise.is_none_or(|last| n >= last + 10 * MILLISECOND) {
                    onsets.push(n);
                }
                last_rise = Some(n);
            }
        }
        onsets
    }

    /// The program times, to within two samples, at which the wave jumps or kinks in a way that
    /// the 5 ms on both sides do not. A step of 0.002 in a smooth tone is found. One that noise
    /// would hide from an ear is not, nor are the ends of the span. A sharp attack is a click by
    /// this measure, and so is each edge of a low saw.
    pub fn clicks(&self) -> Vec<Time> {
        const AROUND: usize = 5 * MILLISECOND;
        const CLICK: usize = 8;

        let rough = self.filtered(&[1.0, -3.0, 3.0, -1.0]);
        let peak = |from: usize, to: usize| {
            let stretch = rough.get(from.max(3)..to.min(rough.len())).unwrap_or_default();
            stretch.iter().fold(0.0, |peak: f32, x| peak.max(*x))
        };
        let mut clicks = Vec::new();
        let mut n = CLICK;
        while n + CLICK < rough.len() {
            let stands_out = |from, to| rough[n] > 4.0 * peak(from, to);
            if rough[n] > 1e-3
                && stands_out(n + CLICK, n + 2 * CLICK)
                && stands_out(n.saturating_sub(AROUND), n - CLICK)
                && stands_out(n + CLICK, n + AROUND)
            {
                clicks.push(self.time_of(n));
                n += CLICK;
            }
            n += 1;
        }
        clicks
    }

    fn samples(&self) -> impl Iterator<Item = f32> {
        self.channels.iter().flatten().copied()
    }

    /// At each sample, the largest magnitude of any channel through a filter with these taps.
    fn filtered(&self, taps: &[f32]) -> Vec<f32> {
        let through = |channel: &[f32]| {
            channel.iter().rev().zip(taps).map(|(x, tap)| x * tap).sum::<f32>().abs()
        };
        let largest =
            |n: usize| self.channels.iter().map(|it| through(&it[..=n])).fold(0.0, f32::max);
        (0..self.len()).map(largest).collect()
    }
}
