//! The front that has a window.

mod dress;
mod input;
mod pointer;

use std::sync::Arc;
use std::time::{Duration, Instant};

use sonorama_dsl::Event;
use sonorama_render::Screen;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use self::dress::Dress;
use self::pointer::Pointer;
use super::front::{Front, Note};
use crate::Error;
use crate::program::Setup;

/// How long to wait before trying again to show a frame, or to lock the pointer.
const RETRY: Duration = Duration::from_millis(100);

/// A connection to the desktop.
pub(super) struct Desktop {
    events: EventLoop<Note>,
    dress: Dress,
}

/// Connects, and gives the means for another thread to send notes.
pub(super) fn connect(setup: &Setup) -> Result<(Desktop, impl Fn(Note) + Send + use<>), Error> {
    // winit panics when a library that it loads is missing, and off the main thread.
    let events =
        std::panic::catch_unwind(|| EventLoop::with_user_event().build()).map_err(|_| {
            Error::new(
                "cannot open a window. Call `run` from the main thread, and on Linux install \
             libxkbcommon-x11 (on Debian: libxkbcommon-x11-0)",
            )
        })?;
    let events = events.map_err(no_window)?;
    let proxy = events.create_proxy();
    Ok((Desktop { events, dress: Dress::new(setup) }, move |note| drop(proxy.send_event(note))))
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    // winit starts its message with the place in its own source.
    let cause = cause.to_string();
    let cause = cause
        .split_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(' '))
        .map_or(&*cause, |(_, rest)| rest);
    Error::new(format_args!(
        "cannot open a window: {}. Run it where there is a display, or with no window through \
         `Program::sound_only` or `Program::sim`",
        cause.trim_end_matches('.')
    ))
}

impl Desktop {
    /// Shows the program until its window is closed or it quits.
    pub fn run(self, front: Front) -> Result<(), Error> {
        let mut app = Windowed {
            front,
            dress: self.dress,
            keyboard: input::Translator::default(),
            pointer: Pointer::default(),
            open: None,
            retry: None,
            result: Ok(()),
        };
        self.events.run_app(&mut app).map_err(no_window)?;
        app.result
    }
}

struct Windowed {
    front: Front,
    dress: Dress,
    keyboard: input::Translator,
    pointer: Pointer,
    open: Option<(Screen, Arc<Window>)>,
    /// When to draw again, because the last frame was not shown.
    retry: Option<Instant>,
    result: Result<(), Error>,
}

impl Windowed {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let attributes = self.dress.first(&self.front.window);
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let screen = pollster::block_on(Screen::new(window.clone())).map_err(Error::new)?;
        self.follow_monitor(&window);
        let viewport = input::viewport(&window);
        self.pointer.bounds = viewport.size;
        self.front.begin(viewport);
        self.open = Some((screen, window));
        Ok(())
    }

    /// Paces frames at the monitor's rate, since not every driver makes presenting wait for it.
    fn follow_monitor(&mut self, window: &Window) {
        let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        if let Some(millihertz @ 20_000..) = rate {
            self.front.monitor_rate = f64::from(millihertz) / 1000.0;
        }
    }

    fn draw(&mut self) -> Result<(), Error> {
        let Some((screen, window)) = &mut self.open else { return Ok(()) };
        let (easel, size) = (&self.front.easel, window.inner_size());
        let shown = screen.draw(&easel.stage, easel.time, size.width, size.height);
        self.retry = (!shown.map_err(Error::new)?).then(|| Instant::now() + RETRY);
        Ok(())
    }

    fn resized(&mut self, window: &Window) {
        let viewport = input::viewport(window);
        self.pointer.bounds = viewport.size;
        self.front.input(Event::Resize(viewport));
        self.redraw();
    }

    fn window(&self) -> Option<Arc<Window>> {
        self.open.as_ref().map(|(_, window)| window.clone())
    }

    fn redraw(&self) {
        self.open.iter().for_each(|(_, window)| window.request_redraw());
    }

    fn end_if_failed(&mut self, result: Result<(), Error>, events: &ActiveEventLoop) {
        if result.is_err() {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler<Note> for Windowed {
    /// A desktop resumes before it passes on any note. The window waits for the first scene, which
    /// may have a size for it.
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, events: &ActiveEventLoop, note: Note) {
        let is_first = matches!(note, Note::First(_));
        if let Note::Ended = note {
            events.exit();
        } else if self.front.take(note) {
            self.redraw();
        }
        if is_first {
            let opened = self.open(events);
            self.end_if_failed(opened, events);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window() else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = self.draw();
                self.end_if_failed(drawn, events);
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.resized(&window)
            }
            WindowEvent::Moved(_) => self.follow_monitor(&window),
            other => self.keyboard.translate(other, window.scale_factor(), |event| {
                if self.pointer.admits(&event) {
                    self.front.input(event);
                }
            }),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some((_, window))) = (event, &self.open)
            && let Some(look) = self.pointer.look(delta, window.scale_factor())
        {
            self.front.input(look);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(window) = self.window() else { return };
        if self.dress.follow(&window, &self.front.window) {
            self.resized(&window);
        }
        let Front { window: wanted, is_over_a_target, .. } = &self.front;
        let refused = !self.pointer.follow(&window, wanted.cursor, *is_over_a_target);
        let lock_again = refused.then(|| Instant::now() + RETRY);
        if self.retry.take_if(|retry| *retry <= Instant::now()).is_some() {
            self.redraw();
        }
        let wake = [self.front.pace(), self.retry, lock_again].into_iter().flatten().min();
        events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the desktop is still there.
        self.open = None;
    }
}
