//! A scene as short, stable text, for snapshots.

use std::fmt::{self, Display, Write};

use glam::{EulerRot, Quat, Vec2, Vec3};

use crate::tree::{Fittings, Head, Node, Tree};
use crate::{Asset, Color, Name, Path};

/// A scene as text: one node a line, indented by group, with defaults left out and numbers rounded
/// to three decimals. Turns are written as yaw, pitch and roll, in radians.
///
/// Named nodes are sorted, so their order in `view` does not show, but for flat shapes, whose order is
/// that of their drawing.
#[derive(Clone, PartialEq, Eq)]
pub struct SceneText {
    rows: Vec<Row>,
}

#[derive(Clone, PartialEq, Eq)]
struct Row {
    depth: usize,
    /// The node's own path, or its group's if it has no name.
    path: Path,
    text: String,
}

impl SceneText {
    #[doc(hidden)]
    pub fn new(tree: &Tree) -> SceneText {
        let mut line = Line::new("scene", None);
        tree.settings.describe(&mut line);
        tree.root.head.describe(&mut line);
        let top = Row { depth: 0, path: Path::default(), text: line.text };
        let mut text = SceneText { rows: vec![top] };
        text.add_contents(&tree.root, &Path::default());
        text
    }

    /// Keeps the nodes whose path [matches](Path::matches) `pattern`, with all that is in them and
    /// the groups around them.
    #[must_use]
    pub fn only(mut self, pattern: &str) -> SceneText {
        // Backwards, so that a kept row can ask for the next row that is less deep: its group.
        self.rows.reverse();
        let mut inside = 0;
        self.rows.retain(|row| {
            let kept = row.depth > 0 && (row.depth < inside || row.path.matches(pattern));
            if kept {
                inside = row.depth;
            }
            kept
        });
        self.rows.reverse();
        self.rows.iter_mut().for_each(|row| row.depth -= 1);
        self
    }

    fn add_contents(&mut self, node: &Node, path: &Path) {
        let lists = node.lists();
        let depth = path.names().len() + 1;
        let row = |name: Option<&Name>, line: Line| {
            let path = name.map_or_else(|| path.clone(), |name| path.join(name));
            Row { depth, path, text: line.text }
        };
        let (all, none) =
            (|| [lists].into_iter().chain(lists.timed.as_deref()), Fittings::default());
        let Fittings { buses, rooms, solids, flats, lights } =
            lists.fittings.as_deref().unwrap_or(&none);
        let hidden = solids.iter().filter(|solid| solid.extras().hidden);
        let [shapes, lights] = [
            sorted(all().flat_map(|it| &it.shapes).chain(hidden), |it| it.name.as_ref()),
            sorted(lights, |it| it.name.as_ref()),
        ];
        for shape in shapes.into_iter().chain(lights).chain(flats) {
            self.rows.push(row(shape.name.as_ref(), shape.describe()));
        }
        for room in sorted(rooms, |room| Some(&room.name)) {
            self.rows.push(row(Some(&room.name), room.describe()));
        }
        for bus in sorted(buses, |bus| Some(&bus.name)) {
            self.rows.push(row(Some(&bus.name), bus.describe()));
        }
        for sound in sorted(all().flat_map(|it| &it.sounds), |sound| Some(&sound.name)) {
            self.rows.push(row(Some(&sound.name), sound.describe()));
        }
        for source in sorted(all().flat_map(|it| &it.sources), |source| Some(&source.name)) {
            self.rows.push(row(Some(&source.name), source.describe()));
        }
        for group in sorted(all().flat_map(|it| &it.groups), |group| Some(&group.head.name)) {
            let mut line = Line::new("group", Some(&group.head.name));
            group.head.describe(&mut line);
            self.rows.push(row(Some(&group.head.name), line));
            self.add_contents(group, &path.join(&group.head.name));
        }
    }
}

impl Head {
    fn describe(&self, line: &mut Line) {
        self.transform.describe(self.flat, line);
        line.named("anchor", self.anchor);
        line.some("fade", self.fade).some("glide", self.glide).flag("paused", self.paused);
        self.tempo.iter().for_each(|tempo| tempo.describe(line));
        self.life.describe(line);
    }
}

/// Unnamed nodes in their given order, and then named ones by name.
fn sorted<'a, T>(
    nodes: impl IntoIterator<Item = &'a T>,
    name: fn(&T) -> Option<&Name>,
) -> Vec<&'a T> {
    let mut nodes: Vec<&T> = nodes.into_iter().collect();
    nodes.sort_by_key(|&node| name(node));
    nodes
}

impl Display for SceneText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.rows.iter().try_for_each(|row| writeln!(f, "{:1$}{2}", "", row.depth * 2, row.text))
    }
}

impl fmt::Debug for SceneText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// The text of one node.
pub(crate) struct Line {
    text: String,
}

impl Line {
    pub fn new(kind: &str, name: Option<&Name>) -> Line {
        Line { text: name.map_or_else(|| kind.to_owned(), |name| format!("{kind} {name}")) }
    }

    pub fn word(&mut self, word: impl Display) -> &mut Line {
        write!(self.text, " {word}").expect("a string takes any text");
        self
    }

    pub fn flag(&mut self, word: &str, set: bool) -> &mut Line {
        if set { self.word(word) } else { self }
    }

    pub fn add(&mut self, attribute: &str, value: impl Value) -> &mut Line {
        self.word(format_args!("{attribute}={}", value.text()))
    }

    pub fn some(&mut self, attribute: &str, value: Option<impl Value>) -> &mut Line {
        match value {
            Some(value) => self.add(attribute, value),
            None => self,
        }
    }

    /// Adds a value as Rust would write it, if there is one.
    pub fn named(&mut self, attribute: &str, value: Option<impl fmt::Debug>) -> &mut Line {
        match value {
            Some(value) => self.word(format_args!("{attribute}={value:?}")),
            None => self,
        }
    }

    /// Adds a value, unless it prints as the default does.
    pub fn unless<V: Value>(&mut self, attribute: &str, value: V, default: V) -> &mut Line {
        if value.text() == default.text() { self } else { self.add(attribute, value) }
    }
}

/// The value of an attribute.
pub(crate) trait Value {
    fn text(&self) -> String;
}

fn rounded(number: f64, decimals: usize) -> String {
    let fixed = format!("{number:.decimals$}");
    match fixed.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

impl Value for f32 {
    fn text(&self) -> String {
        rounded(f64::from(*self), 3)
    }
}

/// Durations, to the sample.
impl Value for f64 {
    fn text(&self) -> String {
        rounded(*self, 5)
    }
}

impl Value for u64 {
    fn text(&self) -> String {
        self.to_string()
    }
}

impl<const N: usize> Value for [f32; N] {
    fn text(&self) -> String {
        self.map(|number| number.text()).join(",")
    }
}

impl Value for Vec2 {
    fn text(&self) -> String {
        self.to_array().text()
    }
}

impl Value for Vec3 {
    fn text(&self) -> String {
        self.to_array().text()
    }
}

impl Value for Quat {
    fn text(&self) -> String {
        // A half turn is the same either way round, and rounding error picks which.
        <[f32; 3]>::from(self.normalize().to_euler(EulerRot::YXZ)).text().replace("-3.142", "3.142")
    }
}

impl Value for Color {
    fn text(&self) -> String {
        self.to_string()
    }
}

impl Value for &Name {
    fn text(&self) -> String {
        self.to_string()
    }
}

impl Value for &Asset {
    fn text(&self) -> String {
        self.to_string()
    }
}

#[cfg(test)]
mod tests {
    use crate::*;

    fn street() -> Scene<()> {
        let car = |seat: u32| {
            let engine = sound("engine", Voice::Engine).pitch(1.23456);
            group(("car", seat)).turn(0.5).with(engine).with(cuboid(2.0, 1.0, 4.0))
        };
        let ball = sphere(100.0).named("ball").at([-0.0001, 0.0, 0.0]).paint(Color::WHITE);
        let scene = scene().eye([0.0, 1.4, -0.0]).with_all([car(10), car(9)]).with(ball);
        scene
            .with(metro("beat", 0.125, |_| ()))
            .with_all([on_frame(|_| ()), on_key(Key::A, |_| ())])
    }

    #[test]
    fn a_scene_prints_sorted_and_rounded_with_no_defaults() {
        let expected = "\
scene eye=0,1.4,0
  sphere ball radius=100 paint=#ffffff
  metro beat period=0.125
  on_frame
  on_key A
  group car:9 turn=0.5,0,0
    cuboid size=2,1,4
    sound engine Engine pitch=1.235
  group car:10 turn=0.5,0,0
    cuboid size=2,1,4
    sound engine Engine pitch=1.235
";
        assert_eq!(street().to_string(), expected);
    }

    #[test]
    fn a_filter_keeps_what_matches_with_its_contents_and_its_groups() {
        let only = |pattern| SceneText::new(&street().into_tree()).only(pattern).to_string();
        let engine = "group car:9 turn=0.5,0,0\n  sound engine Engine pitch=1.235\n";
        assert_eq!(only("car:9/engine"), engine);
        assert_eq!(only("car:10").lines().count(), 3);
        assert_eq!(only("bus"), "");
    }
}
