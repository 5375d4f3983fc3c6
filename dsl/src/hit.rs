//! What a target tells a program of the pointer.

use glam::{Vec2, Vec3};

use crate::{Modifiers, Ray, Time};

/// Where the pointer is on a target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hit {
    /// In metres in the world. On a flat shape, `x` and `y` are the scene's pixels and `z` is 0.
    pub point: Vec3,
    /// The same point in the target's own space: that of the shape, of its instance, or of the group.
    pub local: Vec3,
    /// Metres from the camera, or 0 on a flat shape.
    pub distance: f32,
    /// Which of its [`instances`](crate::instances) or [`points`](crate::points) it is on, or 0.
    pub index: usize,
    /// The pointer, as for [`Input::pointer`](crate::Input::pointer).
    pub pointer: Vec2,
    /// When it takes effect.
    pub time: Time,
    /// The modifier keys that are held.
    pub modifiers: Modifiers,
}

/// One step of a drag with the left button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drag {
    /// Whether it is the first, the last, or between them.
    pub phase: DragPhase,
    /// Where the target was pressed.
    pub start: Hit,
    /// Where that point has been taken, measured as [`Hit::point`] is. In the world it stays as far
    /// ahead of the camera as it was.
    pub point: Vec3,
    /// The same point in the target's own space, as that lay at the press.
    pub local: Vec3,
    /// How far `point` has moved since the step before.
    pub by: Vec3,
    /// The pointer, as for [`Input::pointer`](crate::Input::pointer).
    pub pointer: Vec2,
    /// The line of sight under it, with which to drag over the ground or any other plane.
    pub ray: Ray,
    /// When it takes effect.
    pub time: Time,
    /// The modifier keys that are held.
    pub modifiers: Modifiers,
}

/// How far a [`Drag`] has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DragPhase {
    /// The button went down on the target.
    Start,
    /// The pointer moved. This comes at most once a frame.
    Move,
    /// The button came up, the window lost focus, or the target left the scene.
    End,
}
