//! A shape as a line of a snapshot.

use super::bulk::{Copies, Knots, Scales};
use super::flat::Sheet;
use super::form::Form;
use super::look::Look;
use super::model::{Clip, Moment};
use super::{Content, Extras};
use crate::Shape;
use crate::text::Line;

impl Shape {
    pub(crate) fn describe(&self) -> Line {
        let Extras { glide, lasting, blocks, hidden, look, sheet, content, copies, .. } =
            self.extras();
        let mut line = Line::new(self.form.word(), self.name.as_ref());
        content.describe(&mut line);
        self.form.describe(&mut line);
        self.transform.describe(self.form.is_flat(), &mut line);
        sheet.describe(&mut line);
        line.unless("paint", self.paint, self.form.paint());
        look.describe(&mut line);
        copies.iter().for_each(|copies| copies.describe(&mut line));
        line.some("fade", self.own_fade()).some("glide", *glide).some("lasting", *lasting);
        line.unless("blocks", *blocks, 0.0).flag("hidden", *hidden);
        line
    }
}

impl Form {
    fn describe(&self, line: &mut Line) {
        use Form::*;
        match *self {
            Cuboid { size } | Roof { size } => line.add("size", size),
            Sphere { radius } | Circle { radius } => line.add("radius", radius),
            Cylinder { radius, height } | Capsule { radius, height } => {
                line.add("radius", radius).add("height", height)
            }
            Cone { bottom, top, height } => line.add("radii", [bottom, top]).add("height", height),
            Ground { width, depth } => line.add("size", [width, depth]),
            Line { from, to, width } => line.add("from", from).add("to", to).add("width", width),
            Torus { radius, tube } => line.add("radius", radius).add("tube", tube),
            Path { width } | Point { width } | Stroke { width } => line.add("width", width),
            Label { height } | Text { height } => line.add("height", height),
            Sprite { size } | Rect { size } | Image { size } | Inset { size } => {
                line.add("size", size)
            }
            Light { strength, range, cone } => {
                line.add("strength", strength).some("angle", cone).some("range", range)
            }
            Mesh | Model | Polygon => line,
        };
    }
}

impl Content {
    fn describe(&self, line: &mut Line) {
        match self {
            Content::None => {}
            Content::Words(words) => {
                line.word(format_args!("{:?}", words.text)).some("font", words.font.as_ref());
                line.some("wrap", words.wrap).named("align", words.align);
            }
            Content::Model(file, animation) => {
                line.word(file);
                let Some(animation) = animation else { return };
                animation.first.describe(line);
                if let Some((second, share)) = &animation.second {
                    second.describe(line.add("mix", *share));
                }
            }
            Content::Knots(knots) => knots.describe(line),
            Content::Camera(camera) => camera.describe(line),
        }
    }
}

impl Moment {
    fn describe(&self, line: &mut Line) {
        match &self.clip {
            Clip::Named(name) => line.add("clip", name),
            Clip::Numbered(number) => line.add("clip", *number as u64),
            Clip::All => line.word("all-clips"),
        };
        line.add("time", self.seconds).flag("once", self.once);
    }
}

impl Sheet {
    fn describe(&self, line: &mut Line) {
        line.named("anchor", self.anchor).named("pivot", self.pivot);
        line.unless("round", self.round, 0.0).some("outline", self.outline);
    }
}

impl Look {
    fn describe(&self, line: &mut Line) {
        line.unless("opacity", self.opacity, 1.0).some("metal", self.metal);
        line.some("rough", self.rough).unless("glow", self.glow, 0.0);
        line.flag("unlit", self.unlit == Some(true)).flag("lit", self.unlit == Some(false));
        line.flag("fixed", self.fixed).named("finish", self.finish);
        line.some("texture", self.texture.as_ref());
        line.unless("crop", self.crop.to_array(), Look::WHOLE.to_array());
        line.flag("pixelated", self.pixelated);
        self.material.iter().for_each(|material| material.describe(line));
    }
}

impl Knots {
    fn describe(&self, line: &mut Line) {
        let Knots { positions, pixels, triangles, normals, uvs, scales, paints, smooth, closed } =
            self;
        line.some("points", (!positions.is_empty()).then_some(positions));
        line.some("points", (!pixels.is_empty()).then_some(pixels));
        line.some("triangles", (!triangles.is_empty()).then_some(triangles.len() as u64));
        line.some("normals", normals.as_ref()).some("uvs", uvs.as_ref());
        line.some("scales", scales.as_ref()).some("paints", paints.as_ref());
        line.flag("smooth", *smooth).flag("closed", *closed);
    }
}

impl Copies {
    fn describe(&self, line: &mut Line) {
        line.add("instances", &self.positions).some("turns", self.turns.as_ref());
        match &self.scales {
            Some(Scales::Even(scales)) => line.add("scales", scales),
            Some(Scales::ByAxis(scales)) => line.add("scales", scales),
            None => line,
        };
        line.some("paints", self.paints.as_ref());
        for (name, column) in &self.own {
            line.add(&format!("column.{name}"), column);
        }
        line.unless("each.at", self.each.at, glam::Vec3::ZERO);
        line.unless("each.turn", self.each.turn, glam::Quat::IDENTITY);
        line.unless("each.scale", self.each.scale, glam::Vec3::ONE);
    }
}
