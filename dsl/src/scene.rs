//! What `view` returns.

use std::fmt;
use std::marker::PhantomData;

use glam::Vec3;

use crate::part::holding;
use crate::tree::{Gaze, Node, Pose, Settings, Tree};
use crate::{Asset, IntoTurn, Name, Output, SceneText, Sky, Sun};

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

    /// Puts the camera here, in metres. The default is the origin.
    pub fn eye(mut self, position: impl Into<Vec3>) -> Self {
        self.tree.settings.eye = position.into();
        self
    }

    /// Points the camera, in radians. `aim(0.0, 0.0)`, the default, looks along −Z with +X on the
    /// right. Positive yaw turns left, and positive pitch looks up.
    pub fn aim(mut self, yaw: f32, pitch: f32) -> Self {
        self.tree.settings.gaze = Gaze::Aim(yaw, pitch);
        self
    }

    /// Points the camera at a place, instead of by [`aim`](Self::aim).
    pub fn look_at(mut self, target: impl Into<Vec3>) -> Self {
        self.tree.settings.gaze = Gaze::At(target.into());
        self
    }

    /// The angle from the bottom of the picture to its top: 0.001 to 3.1 radians, by default π/3.
    pub fn lens(mut self, radians: f32) -> Self {
        self.tree.settings.lens = radians;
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
    pub fn into_tree(self) -> Tree {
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
