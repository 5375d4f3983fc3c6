//! What `view` returns.

use std::fmt;
use std::marker::PhantomData;

use glam::{Vec3, vec2};

use crate::camera::aiming;
use crate::part::holding;
use crate::tree::{Node, Pose, Settings, Tree};
use crate::{Asset, Camera, IntoTurn, Name, Output, SceneText, Sky, Sun, ToneMap, Window};

/// All that is seen, heard and waited for at one moment. Make one with [`scene`].
///
/// It prints as one line for each node.
#[must_use]
pub struct Scene<Msg> {
    tree: Tree,
    messages: PhantomData<fn() -> Msg>,
}

/// An empty scene under a day sky, seen and heard from the origin, looking along −Z.
pub fn scene<Msg>() -> Scene<Msg> {
    let tree = Tree { settings: Settings::DEFAULT, root: Node::new("scene".into()) };
    Scene { tree, messages: PhantomData }
}

impl<Msg> Scene<Msg> {
    holding!(tree.root);

    aiming!(tree.settings.camera);

    /// Takes the picture with this camera, or that of a controller, in place of `eye`, `aim` and `lens`.
    pub fn camera(mut self, camera: impl Into<Camera>) -> Self {
        self.tree.settings.camera = camera.into();
        self
    }

    /// Listens from this place, with this turn or yaw, instead of from the camera.
    pub fn ears(mut self, position: impl Into<Vec3>, turn: impl IntoTurn) -> Self {
        self.tree.settings.ears = Some(Pose { at: position.into(), turn: turn.into_turn() });
        self
    }

    /// What the sound is made for: speakers in stereo by default. It can change while sounds play.
    pub fn output(mut self, output: Output) -> Self {
        self.tree.settings.hearing.output = output;
        self
    }

    /// The head that [`Output::Headphones`] listens with, as a SOFA file. The default is built in.
    pub fn hrtf(mut self, file: impl Into<Asset>) -> Self {
        self.tree.settings.hearing.hrtf = Some(file.into());
        self
    }

    /// The master volume: a multiple of all that is heard, 0 to 100, by default 1.
    pub fn volume(mut self, multiple: f32) -> Self {
        self.tree.settings.hearing.volume = multiple;
        self
    }

    /// How many sounds are mixed at once: 1 to 65,536, by default 1,024. The rest keep their place
    /// in time, and come back when they are among the most audible.
    pub fn budget(mut self, sounds: usize) -> Self {
        self.tree.settings.hearing.budget = sounds;
        self
    }

    /// The megabytes in which short recordings are kept after they have played. The default is 256.
    /// Those that are playing or preloaded are kept in any case.
    pub fn cache(mut self, megabytes: u32) -> Self {
        self.tree.settings.hearing.cache = megabytes;
        self
    }

    /// Plays through the audio device with this id or name, or whose name contains it. The default
    /// is the system's, which is followed when it changes.
    pub fn device(mut self, name: impl Into<Name>) -> Self {
        self.tree.settings.hearing.device = Some(name.into());
        self
    }

    /// Asks the audio device for a buffer of this many frames: 16 to 8,192. A small one has less
    /// delay, and breaks up sooner. The default is the device's own.
    pub fn buffer(mut self, frames: u32) -> Self {
        self.tree.settings.hearing.buffer = Some(frames);
        self
    }

    /// What is seen behind everything: a flat [`Color`](crate::Color), or a [`sky`](crate::sky).
    /// The default is a day sky.
    pub fn background(mut self, sky: impl Into<Sky>) -> Self {
        self.tree.settings.background = sky.into();
        self
    }

    /// Makes shapes melt into the background with distance, and vanish at this many metres. By
    /// default there is no fog.
    pub fn fog(mut self, metres: f32) -> Self {
        self.tree.settings.fog = Some(metres);
        self
    }

    /// Replaces the default [`sun`](crate::sun), which is high, to the left of and behind the
    /// default camera.
    pub fn sun(mut self, sun: Sun) -> Self {
        self.tree.settings.sun = sun;
        self
    }

    /// A multiple of the soft light that comes from all around: 0 to 100, by default 1. Lower it, and
    /// the sun's strength, for a night that lamps light.
    pub fn ambient(mut self, multiple: f32) -> Self {
        self.tree.settings.ambient = multiple;
        self
    }

    /// A multiple of all light before it is tone mapped: 0 to 100, by default 1. The background, and
    /// shapes that are unlit or flat, keep their colours.
    pub fn exposure(mut self, multiple: f32) -> Self {
        self.tree.settings.exposure = multiple;
        self
    }

    /// How light that is brighter than white is shown. The default is [`ToneMap::Faithful`].
    pub fn tone_map(mut self, tone_map: ToneMap) -> Self {
        self.tree.settings.tone_map = tone_map;
        self
    }

    /// Whether edges are smoothed by four samples to a pixel, as they are by default.
    pub fn antialias(mut self, antialias: bool) -> Self {
        self.tree.settings.antialias = antialias;
        self
    }

    /// Scales the scene's pixels so that a rectangle of this size just fits the window, in its middle.
    /// Flat shapes, their sounds and the pointer are then measured from its top left, in those pixels.
    /// Anchors stay on the window's own edges.
    pub fn canvas(mut self, width: f32, height: f32) -> Self {
        self.tree.settings.canvas = Some(vec2(width, height));
        self
    }

    /// Sets the window's title, size, cursor and frame rate, for as long as scenes say so.
    pub fn window(mut self, window: Window) -> Self {
        self.tree.settings.window = window;
        self
    }

    /// Passes each of its messages through `f`, so that one program can be a screen of another.
    pub fn map<Outer: 'static>(
        mut self,
        f: impl Fn(Msg) -> Outer + Send + Sync + 'static,
    ) -> Scene<Outer>
    where
        Msg: 'static,
    {
        self.tree.root.map(f);
        Scene { tree: self.tree, messages: PhantomData }
    }

    #[doc(hidden)]
    pub fn into_tree(mut self) -> Tree {
        self.tree.root.finish();
        self.tree
    }
}

impl<Msg> Clone for Scene<Msg> {
    fn clone(&self) -> Scene<Msg> {
        Scene { tree: self.tree.clone(), messages: PhantomData }
    }
}

impl<Msg> fmt::Display for Scene<Msg> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        SceneText::new(&self.tree).fmt(f)
    }
}

impl<Msg> fmt::Debug for Scene<Msg> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
