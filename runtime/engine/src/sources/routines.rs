//! `routine`: a future that is polled when something that it waits for has come.

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;
use std::task::{Context, Waker};

use sonorama_core::Problem;
use sonorama_dsl::Time;
use sonorama_dsl::kinds::Routine;
use sonorama_dsl::tree::{Body, Desk, Moment, SourceKind};

use super::timers::interest_of;
use super::{Interest, Origin, Running, Turn};
use crate::trace::Detail;

pub(super) struct Performing {
    /// `None` once it has ended.
    body: Option<Body>,
    desk: Rc<RefCell<Desk>>,
    types: TypeId,
    /// It has not begun, or the input that it watches has changed.
    stirred: bool,
}

impl Performing {
    pub fn start(routine: &Routine, now: &Moment) -> Performing {
        let desk = Rc::new(RefCell::new(Desk {
            now: *now,
            input: routine.input.clone(),
            mark: now.mark(),
            sent: 0,
            messages: Vec::new(),
            deadlines: Vec::new(),
            watching: false,
            quantised: None,
            fault: None,
        }));
        Performing {
            body: Some((routine.start)(desk.clone())),
            desk,
            types: routine.types,
            stirred: true,
        }
    }
}

impl Running for Performing {
    fn change(&mut self, kind: &SourceKind, _: &Moment, _: &mut Origin) -> bool {
        let SourceKind::Routine(routine) = kind else { return false };
        let desk = &mut *self.desk.borrow_mut();
        desk.input = routine.input.clone();
        self.stirred |= desk.watching;
        routine.types == self.types
    }

    fn due(&self, now: &Moment) -> Option<Time> {
        self.body.as_ref()?;
        let deadlines =
            self.desk.borrow().deadlines.iter().filter_map(|deadline| now.due(*deadline)).min();
        if self.stirred { Some(now.time) } else { deadlines }
    }

    fn fire(&mut self, turn: &mut Turn) {
        let Some(body) = &mut self.body else { return };
        {
            let desk = &mut *self.desk.borrow_mut();
            if std::mem::replace(&mut desk.now, *turn.now).local() != turn.now.local() {
                desk.mark = turn.now.mark();
            }
            desk.deadlines.clear();
            (desk.watching, self.stirred) = (false, false);
        }
        let returned = body.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();

        let mut desk = self.desk.borrow_mut();
        for (index, message) in desk.messages.drain(..) {
            turn.send(0, message, Some(Detail::Tick(index)));
        }
        let lost = !returned && desk.deadlines.is_empty() && !desk.watching;
        if let Some(fault) = desk.fault {
            turn.report(|path| Problem::bad_value(path, "this routine, which is stopped,", fault));
        } else if lost {
            let cause = "this routine awaits something other than its conductor, and is stopped";
            turn.report(|path| {
                Problem::new(path, cause, "Do that work in a `task` or an `action`")
            });
        }
        if returned || lost || desk.fault.is_some() {
            // What it holds may use the desk as it is dropped.
            drop(desk);
            self.body = None;
        }
    }

    fn interest(&self) -> Option<Interest> {
        self.body.as_ref()?;
        self.desk.borrow().deadlines.iter().find_map(|deadline| interest_of(Some(*deadline)))
    }

    fn is_busy(&self) -> bool {
        self.body.is_some()
    }
}
