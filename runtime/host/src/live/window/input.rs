//! winit's events, as Sonorama's.

use sonorama_dsl::{Asset, Button, Event, Key, Keys, Modifiers, Vec2, Viewport, vec2};
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};
use winit::window::Window;

/// Logical pixels of a touchpad's scrolling that count as one notch of a wheel.
const NOTCH: f32 = 40.0;

pub(super) fn viewport(window: &Window) -> Viewport {
    let size = window.inner_size().to_logical::<f32>(window.scale_factor());
    Viewport { size: vec2(size.width, size.height), scale: window.scale_factor() as f32 }
}

#[derive(Default)]
pub(super) struct Translator {
    modifiers: ModifiersState,
}

impl Translator {
    /// Passes on what a program can hear of `event`. The engine drops repeats.
    pub fn translate(&mut self, event: WindowEvent, scale: f64, mut send: impl FnMut(Event)) {
        let logical = |x: f64, y: f64| vec2((x / scale) as f32, (y / scale) as f32);
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let down = event.state.is_pressed();
                if let PhysicalKey::Code(code) = event.physical_key
                    && let Some(key) = key(code)
                {
                    // A key that is held as focus arrives was pressed for another window.
                    let modifier = Keys::from_iter([key]).modifiers() != Modifiers::default();
                    if !down {
                        send(Event::KeyUp(key));
                    } else if modifier || !(is_synthetic || event.repeat) {
                        send(Event::KeyDown(key));
                    }
                }
                let shortcut = self.modifiers.control_key() || self.modifiers.super_key();
                if let Some(text) = event.text.filter(|_| down && !is_synthetic && !shortcut) {
                    send(Event::Text(text.into()));
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorMoved { position, .. } => {
                send(Event::PointerMove(logical(position.x, position.y)));
            }
            WindowEvent::CursorLeft { .. } => send(Event::PointerLeave),
            WindowEvent::MouseInput { state, button, .. } => {
                let edge = if state.is_pressed() { Event::PointerDown } else { Event::PointerUp };
                self::button(button).map(edge).into_iter().for_each(send);
            }
            WindowEvent::MouseWheel { delta, .. } => send(Event::Wheel(match delta {
                MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
                MouseScrollDelta::PixelDelta(pixels) => logical(pixels.x, pixels.y) / NOTCH,
            })),
            WindowEvent::Focused(focused) => send(Event::Focus(focused)),
            WindowEvent::DroppedFile(path) => send(Event::Drop(Asset::external(path))),
            _ => {}
        }
    }
}

/// winit names its codes as the W3C does, and so does [`Key::from_code`].
fn key(code: KeyCode) -> Option<Key> {
    Key::from_code(&format!("{code:?}"))
}

fn button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Right => Some(Button::Right),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Back => Some(Button::Back),
        MouseButton::Forward => Some(Button::Forward),
        MouseButton::Other(_) => None,
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use winit::platform::scancode::PhysicalKeyExtScancode;

    use super::*;

    #[test]
    fn every_key_is_on_the_keyboard_that_winit_knows() {
        let found: Keys = (0..256)
            .filter_map(|scancode| match PhysicalKey::from_scancode(scancode) {
                PhysicalKey::Code(code) => key(code),
                PhysicalKey::Unidentified(_) => None,
            })
            .collect();
        assert_eq!(found, Key::ALL.iter().copied().collect());
        assert_eq!([KeyCode::KeyW, KeyCode::ArrowUp].map(key), [Some(Key::W), Some(Key::Up)]);
    }
}
