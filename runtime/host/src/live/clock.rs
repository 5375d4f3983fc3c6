//! How far the logic thread should have run by now.
//!
//! Every figure here is in seconds. *Wall* time is monotonic, from the start of the run.

use sonorama_dsl::Time;

/// A pause that is not made up for afterwards.
pub(super) const STALL: f64 = 0.25;
const WIDEST_MARGIN: f64 = 0.1;
const NARROWEST_MARGIN: f64 = 0.002;
/// What is expected of the machine before anything is known of it.
const FIRST_DELAY: f64 = 0.012;
/// The time in which the memory of a delay falls to 1/e.
const MEMORY: f64 = 20.0;
/// A callback's reach counts for between one and two of these.
const WINDOW: f64 = 2.0;
/// The most by which program time runs slow, to come nearer to the device.
const SLEW: f64 = 0.02;

/// What one callback of the audio device asked for.
#[derive(Clone, Copy)]
pub(super) struct Beat {
    /// When it came.
    pub wall: f64,
    /// The program time of its first sample.
    pub from: f64,
    pub length: f64,
    /// How long its first sample will take to leave the speakers.
    pub latency: f64,
    /// It does not follow on from the beat before.
    pub afresh: bool,
}

/// Keeps program time ahead of the device's callbacks by a margin, or goes by the wall without
/// them.
pub(super) struct Clock {
    /// Program time less wall time, as far as any recent callback has reached.
    reach: f64,
    /// The furthest reach in this window and in the last.
    furthest: [f64; 2],
    window_began: f64,
    /// The worst recent delay of the logic thread, or earliness of a callback.
    delay: f64,
    /// Program time less wall time, at the speakers.
    heard: f64,
    last_beat: Option<Beat>,
    last_read: f64,
    /// When the logic thread meant to read it next.
    expected: f64,
}

impl Clock {
    /// A clock that reads `start` at `wall`.
    pub fn new(wall: f64, start: Time) -> Clock {
        let mut clock = Clock {
            reach: 0.0,
            furthest: [0.0; 2],
            window_began: wall,
            delay: FIRST_DELAY,
            heard: 0.0,
            last_beat: None,
            last_read: wall,
            expected: wall,
        };
        clock.reach = start.seconds() - wall - clock.margin();
        clock
    }

    /// The program time to run up to, given the callbacks since the last reading. It may be less
    /// than before, and then program time waits.
    pub fn read(&mut self, wall: f64, beats: impl Iterator<Item = Beat>) -> Time {
        self.slip_if_stalled(wall);
        self.expected = self.expected.min(wall);
        // A beat from before a stall would undo the slip.
        let fresh = |beat: &Beat| wall - beat.wall <= STALL + beat.length;
        beats.filter(fresh).for_each(|beat| self.follow(beat));
        self.last_beat.take_if(|beat| !fresh(beat));
        self.delay *= (-(wall - std::mem::replace(&mut self.last_read, wall)) / MEMORY).exp();
        Time::from_seconds(wall + self.offset())
    }

    /// The work of the last reading is done at `wall`. Returns the seconds until it reads `next`.
    pub fn rest_until(&mut self, wall: f64, next: Time) -> f64 {
        self.slip_if_stalled(wall);
        self.delay = self.delay.max(wall - self.expected);
        self.expected = (next.seconds() - self.offset()).max(wall);
        self.expected - wall
    }

    /// Gives up on a backlog, so that it reads `now`. A device's next callback undoes this.
    pub fn fall_back(&mut self, wall: f64, now: Time) {
        self.reach = now.seconds() - wall - self.margin();
    }

    /// Whether no device is asking for sound.
    pub fn is_alone(&self) -> bool {
        self.last_beat.is_none()
    }

    /// The program time that was leaving the speakers at `wall`.
    pub fn heard(&self, wall: f64) -> Time {
        Time::from_seconds(wall + if self.is_alone() { self.offset() } else { self.heard })
    }

    /// Takes a stall out of program time. It is no guide to the margin, which could not cover it.
    fn slip_if_stalled(&mut self, wall: f64) {
        let stall = wall - self.expected;
        if stall > STALL {
            self.reach -= stall;
            self.last_beat.iter_mut().for_each(|beat| beat.wall += stall);
            self.expected = wall;
        }
    }

    fn margin(&self) -> f64 {
        (NARROWEST_MARGIN + 1.5 * self.delay).min(WIDEST_MARGIN)
    }

    fn offset(&self) -> f64 {
        self.reach + self.margin()
    }

    fn follow(&mut self, beat: Beat) {
        let reach = beat.from + beat.length - beat.wall;
        let heard = beat.from - beat.latency - beat.wall;
        let usual = |_: &Beat| !beat.afresh && (reach - self.reach).abs() <= STALL;
        let Some(last) = self.last_beat.replace(beat).filter(usual) else {
            (self.reach, self.furthest, self.heard) = (reach, [reach; 2], heard);
            self.window_began = beat.wall;
            return;
        };
        if beat.wall - self.window_began > WINDOW {
            (self.furthest, self.window_began) = ([reach, self.furthest[0]], beat.wall);
        }
        self.furthest[0] = self.furthest[0].max(reach);
        self.delay = self.delay.max(reach - self.reach);
        let slewed = self.reach - SLEW * (beat.wall - last.wall).max(0.0);
        self.reach = slewed.max(self.furthest[0]).max(self.furthest[1]);
        // A device's own figure for its latency jitters from one callback to the next.
        self.heard += 0.1 * (heard - self.heard);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALLBACK: f64 = 0.01;

    /// A device whose clock runs at `speed`, and a logic thread that wakes just before each
    /// callback.
    struct Rig {
        clock: Clock,
        wall: f64,
        mixed: f64,
        speed: f64,
    }

    impl Rig {
        fn new(speed: f64) -> Rig {
            Rig { clock: Clock::new(0.0, Time::ZERO), wall: 0.0, mixed: 0.0, speed }
        }

        /// Runs for some seconds, and gives the least and the last lead over what a callback needs.
        fn run(&mut self, seconds: f64, work: f64) -> (f64, f64) {
            let (mut least, mut lead) = (f64::MAX, 0.0);
            for _ in 0..(seconds / CALLBACK) as usize {
                let Rig { wall, mixed: from, .. } = *self;
                let beat = Beat { wall, from, length: CALLBACK, latency: 0.03, afresh: false };
                (self.wall, self.mixed) = (wall + CALLBACK / self.speed, from + CALLBACK);
                self.clock.expected = self.wall;
                let now = self.clock.read(self.wall, [beat].into_iter());
                self.clock.rest_until(self.wall + work, now);
                lead = now.seconds() - (self.mixed + CALLBACK);
                least = least.min(lead);
            }
            (least, lead)
        }
    }

    #[test]
    fn it_stays_just_ahead_of_a_fast_or_a_slow_device_for_an_hour() {
        for speed in [0.999, 1.001] {
            let (least, last) = Rig::new(speed).run(3600.0, 0.0);
            assert!(least > 0.001 && last < 0.008, "{speed}: {least} {last}");
        }
    }

    #[test]
    fn slow_work_widens_the_margin_up_to_its_limit_and_it_narrows_over_tens_of_seconds() {
        let mut rig = Rig::new(1.0);
        assert!((0.04..0.07).contains(&rig.run(1.0, 0.04).1));
        assert!((rig.run(1.0, 0.2).1 - WIDEST_MARGIN).abs() < 1e-4);
        assert!(rig.run(10.0, 0.0).1 > 0.05);
        assert!(rig.run(90.0, 0.0).1 < 0.005);
    }

    #[test]
    fn time_does_not_jump_after_a_stall() {
        let mut rig = Rig::new(1.0);
        rig.run(1.0, 0.0);
        let before = rig.clock.read(rig.wall, [].into_iter());
        rig.clock.rest_until(rig.wall, before + 0.01);
        let unread = rig.clock.last_beat;
        rig.wall += 5.0;
        let after = rig.clock.read(rig.wall, unread.into_iter());
        assert!((0.0..0.011).contains(&after.since(before)), "{before} {after}");
        assert!(!rig.clock.is_alone());
        let (least, last) = rig.run(1.0, 0.0);
        assert!(least > 0.0 && last < 0.03, "{least} {last}");
    }

    #[test]
    fn with_no_callbacks_it_goes_by_the_wall() {
        let mut rig = Rig::new(1.0);
        rig.run(1.0, 0.0);
        assert_eq!(rig.clock.heard(1.0), Time::from_seconds(0.97));
        let mut now = rig.clock.read(rig.wall, [].into_iter());
        let start = now;
        for _ in 0..10 {
            rig.wall += rig.clock.rest_until(rig.wall, now + 0.1);
            now = rig.clock.read(rig.wall, [].into_iter());
        }
        assert!(rig.clock.is_alone());
        assert!((now.since(start) - (rig.wall - 1.0)).abs() < 0.002, "{start} {now}");
    }
}
