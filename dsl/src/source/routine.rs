//! An `async` function on the engine's clock.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::future::poll_fn;
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;

use super::{Handler, Kind, Source};
use crate::check::Fault;
use crate::time::clock::{Deadline, Mark, Moment};
use crate::tree::Message;
use crate::{Interval, Name, Tick, Time};

/// The kind of a [`routine`]. Its closure takes a [`Message`]. Two are equal if their inputs are.
#[derive(Clone)]
pub struct Routine {
    #[doc(hidden)]
    pub input: Arc<dyn Input>,
    #[doc(hidden)]
    pub start: Arc<dyn Fn(Rc<RefCell<Desk>>) -> Body + Send + Sync>,
    /// That of its [`Conductor`].
    #[doc(hidden)]
    pub types: TypeId,
}

/// A routine that is under way.
pub type Body = Pin<Box<dyn Future<Output = ()>>>;

/// A routine's input, with its type erased.
pub trait Input: Any + Send + Sync {
    /// Whether it has the same type and value.
    fn equals(&self, other: &dyn Input) -> bool;
}

impl<T: PartialEq + Any + Send + Sync> Input for T {
    fn equals(&self, other: &dyn Input) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}

impl PartialEq for Routine {
    fn eq(&self, other: &Routine) -> bool {
        self.types == other.types && self.input.equals(&*other.input)
    }
}

impl Kind for Routine {
    fn word(&self) -> &'static str {
        "routine"
    }
}

/// What a routine and the engine leave for each other.
pub struct Desk {
    /// The engine sets this before each poll.
    pub now: Moment,
    /// From the newest scene.
    pub input: Arc<dyn Input>,
    /// Exactly where the last wait ended, if that was at `now`. The next counts from here.
    pub mark: Mark,
    /// How many messages have been sent in all.
    pub sent: u64,
    /// What the last poll sent, each with its number.
    pub messages: Vec<(u64, Message)>,
    /// What the last poll is waiting for.
    pub deadlines: Vec<Deadline>,
    /// Whether it also waits for a new input.
    pub watching: bool,
    /// When it last waited for a grid, and for which.
    pub quantised: Option<(Time, Interval)>,
    /// Why it cannot go on.
    pub fault: Option<Fault>,
}

/// Runs an `async` function from its arrival, and drops it where it waits if its name goes. Once
/// it has returned it stays silent for as long as it is named.
///
/// `input` is refreshed at every `view`; use `()` if there is none. The function can only wait
/// through its [`Conductor`].
///
/// ```
/// # use sonorama_dsl::*;
/// async fn roll(conductor: Conductor<f64, Tick>) {
///     loop {
///         conductor.send(conductor.tick());
///         conductor.wait(conductor.input()).await;
///     }
/// }
/// # let gap = 0.1;
/// let drum = routine("roll", gap, roll);
/// ```
pub fn routine<In, Msg, F>(
    name: impl Into<Name>,
    input: In,
    body: impl Fn(Conductor<In, Msg>) -> F + Send + Sync + 'static,
) -> Source<Msg, Routine>
where
    In: Clone + PartialEq + Send + Sync + 'static,
    Msg: 'static,
    F: Future<Output = ()> + 'static,
{
    let start = move |desk| -> Body { Box::pin(body(Conductor { desk, types: PhantomData })) };
    let types = TypeId::of::<Conductor<In, Msg>>();
    let kind = Routine { input: Arc::new(input), start: Arc::new(start), types };
    let handler = Handler::new(|message: Message| message.downcast::<Msg>().ok().map(|sent| *sent));
    Source::new(Some(name.into()), kind, handler)
}

/// How a [`routine`] sends, waits and reads its input.
///
/// Each wait counts from the exact end of the one before, in whichever unit that was. So waits do
/// not drift, and clocks need no realigning.
pub struct Conductor<In, Msg> {
    desk: Rc<RefCell<Desk>>,
    types: PhantomData<fn(Msg) -> In>,
}

impl<In: Clone + 'static, Msg: 'static> Conductor<In, Msg> {
    /// Sends a message at the present instant. `update` gets it once the routine next waits.
    pub fn send(&self, message: Msg) {
        let desk = &mut *self.desk.borrow_mut();
        desk.messages.push((desk.sent, Box::new(message)));
        desk.sent += 1;
    }

    /// The input in the newest scene.
    pub fn input(&self) -> In {
        self.read(In::clone)
    }

    /// The present time, beat and bar. Its `index` counts the messages sent so far.
    pub fn tick(&self) -> Tick {
        let desk = self.desk.borrow();
        desk.now.tick(desk.sent, desk.mark)
    }

    /// Waits for seconds, [`samples`](crate::samples), [`beats`](crate::beats),
    /// [`bars`](crate::bars) or [`frames`](crate::frames). A wait of 0 lets `update` and `view`
    /// run, and goes on in the same instant.
    pub async fn wait(&self, interval: impl Into<Interval>) {
        let interval = interval.into();
        self.wait_both(interval, interval).await;
    }

    /// Waits for two intervals at once, such as some seconds and some frames, and goes on when the
    /// later is over.
    pub async fn wait_both(&self, one: impl Into<Interval>, other: impl Into<Interval>) {
        let intervals = [one.into(), other.into()];
        let fault = intervals.iter().find_map(|interval| interval.as_delay("wait"));
        let mark = self.desk.borrow().mark;
        self.reach(intervals.map(|interval| mark.after(interval)), fault).await;
    }

    /// Waits for the next multiple of `grid` on the clock, such as `bars(1.0)`. That may be now,
    /// but is never the same one twice.
    pub async fn quantise(&self, grid: impl Into<Interval>) {
        let (grid, now) = (grid.into(), self.desk.borrow().now);
        let deadline =
            now.next_multiple(grid, self.desk.borrow().quantised != Some((now.local(), grid)));
        self.reach([deadline; 2], grid.as_period("quantise")).await;
        let desk = &mut *self.desk.borrow_mut();
        desk.quantised = Some((desk.now.local(), grid));
    }

    /// Waits until the input passes a test, which may be in this instant, once `update` and `view`
    /// have run. After that the test is run only when the input changes.
    pub async fn until(&self, test: impl Fn(&In) -> bool) {
        self.wait(0.0).await;
        poll_fn(|_| {
            let passed = self.read(&test);
            self.desk.borrow_mut().watching |= !passed;
            if passed { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    fn read<T>(&self, read: impl Fn(&In) -> T) -> T {
        let input: Arc<dyn Any + Send + Sync> = self.desk.borrow().input.clone();
        read(input.downcast_ref().expect("a routine with another type of input starts afresh"))
    }

    async fn reach(&self, deadlines: [Deadline; 2], fault: Option<Fault>) {
        // The first poll always waits, so that a loop of waits cannot keep the engine from running.
        let mut awaited = None;
        poll_fn(|_| {
            let desk = &mut *self.desk.borrow_mut();
            let pending = deadlines.into_iter().find(|deadline| !desk.now.has_reached(*deadline));
            if let (Some(last), None) = (awaited, pending) {
                desk.mark = desk.now.reach(last);
                return Poll::Ready(());
            }
            awaited = pending.or(Some(deadlines[0]));
            // Frames are counted only while they are asked for.
            let counted =
                deadlines.into_iter().filter(|it| it.counts_frames() && !desk.now.has_reached(*it));
            desk.deadlines.extend(awaited.into_iter().chain(counted));
            desk.fault = desk.fault.or(fault);
            Poll::Pending
        })
        .await;
    }
}
