//! What makes a shape good.

use std::f32::consts::PI;

use glam::{Vec3, vec3};

use super::bulk::{Copies, Knots, Scales};
use super::form::Form;
use super::look::Look;
use super::model::Animation;
use super::words::Words;
use super::{Content, Extras, Seconds};
use crate::Shape;
use crate::check::{
    COLOR, Checked, FAR, Fault, METRES, MULTIPLE, Rule, SHARE, SIZE, TURN, VECTOR, checks, near,
};

impl Form {
    #[inline(always)]
    fn is_good(&self) -> bool {
        use Form::*;
        let sizes = match *self {
            Cuboid { size } | Roof { size } => size,
            Sphere { radius } | Circle { radius } => Vec3::splat(radius),
            Cylinder { radius, height } | Capsule { radius, height } => vec3(radius, 0.0, height),
            Cone { bottom, top, height } => vec3(bottom, top, height),
            Ground { width, depth } => vec3(width, 0.0, depth),
            Line { from, to, width } if near(&from) && near(&to) => Vec3::splat(width),
            Line { .. } => return false,
            Torus { radius, tube } => vec3(radius, 0.0, tube),
            Path { width } | Point { width } | Stroke { width } => Vec3::splat(width),
            Label { height } | Text { height } => Vec3::splat(height),
            Sprite { size } | Rect { size } | Image { size } | Inset { size } => size.extend(0.0),
            Mesh | Model | Polygon | Light { .. } => return true,
        };
        (SIZE.holds)(&sizes)
    }
}

const FORM: Rule<Form> = Rule { holds: Form::is_good, need: SIZE.need };
const SECONDS: Rule<Option<f32>> =
    Rule { holds: |it| it.is_none_or(|it| (0.0..=FAR).contains(&it)), need: "0 to 1e9 seconds" };
const FADE: Rule<Option<Seconds>> =
    Rule { holds: |it| (SECONDS.holds)(&it.map(f32::from)), need: SECONDS.need };
const AMOUNT: Rule<f32> = Rule { holds: |it| (0.0..=FAR).contains(it), need: "0 to 1e9, not NaN" };

checks!(Shape {
    form as "size": FORM,
    transform.at as "at": VECTOR,
    transform.turn as "turn": TURN,
    transform.scale as "scale": VECTOR,
    paint as "paint": COLOR,
    fade as "fade": FADE,
} name, form, transform, extras: Shape::rare_fault);

/// The fault of an attribute unless it `holds`.
fn unless(holds: bool, attribute: &'static str, need: &'static str) -> Option<Fault> {
    (!holds).then_some(Fault { attribute, need })
}

impl Shape {
    /// A fault that a plain solid cannot have.
    #[inline(always)]
    fn rare_fault(&self) -> Option<Fault> {
        if self.is_plain() { None } else { self.own_fault() }
    }

    #[inline(never)]
    fn own_fault(&self) -> Option<Fault> {
        let Extras { glide, lasting, blocks, look, sheet, content, copies, misused, .. } =
            self.extras();
        let is_known = self.name.is_some() || glide.is_none() && lasting.is_none();
        let can_block = *blocks == 0.0 || self.form.is_solid() && copies.is_none();
        misused
            .or_else(|| SECONDS.fault("glide", glide))
            .or_else(|| SECONDS.fault("lasting", lasting))
            .or_else(|| unless(is_known, "glide or lasting", "given a name, with `named`"))
            .or_else(|| SHARE.fault("share for `blocks`", blocks))
            .or_else(|| unless(can_block, "`blocks`", "on one solid, which can be `hidden`"))
            .or_else(|| self.form_fault())
            .or_else(|| look.fault())
            .or_else(|| self.texture_fault())
            .or_else(|| AMOUNT.fault("round", &sheet.round))
            .or_else(|| AMOUNT.fault("outline", &sheet.outline?))
            .or_else(|| copies.as_ref()?.fault())
            .or_else(|| match content {
                Content::None => None,
                Content::Words(words) => words.fault(),
                Content::Model(_, animation) => animation.as_ref()?.fault(),
                Content::Knots(knots) => self.length_fault(knots).or_else(|| knots.fault()),
                Content::Camera(camera) => camera.fault(),
            })
    }

    fn texture_fault(&self) -> Option<Fault> {
        let Look { texture, crop, pixelated, material, .. } = &self.extras().look;
        let is_cropped = *crop == Look::WHOLE || material.is_some() || self.form == Form::Model;
        let is_laid = texture.is_some() || is_cropped && !pixelated;
        unless(is_laid, "`crop` or `pixelated`", "on a shape with a texture").or(unless(
            texture.is_none() || self.words().is_none(),
            "texture",
            "on a shape with no words",
        ))
    }

    fn length_fault(&self, knots: &Knots) -> Option<Fault> {
        let (most, need) = match self.form {
            Form::Mesh => return None,
            Form::Polygon => (20_000, "at most 20,000"),
            _ => (200_000, "at most 200,000"),
        };
        unless(knots.positions.len() + knots.pixels.len() <= most, "number of points", need)
    }

    fn form_fault(&self) -> Option<Fault> {
        if let Form::Light { strength, range, cone } = self.form {
            let opens = cone.is_none_or(|angle| (0.001..=PI).contains(&angle));
            return (AMOUNT.fault("strength", &strength))
                .or_else(|| METRES.fault("range", &range?))
                .or_else(|| unless(opens, "angle", "0.001 to π radians"));
        }
        let Look { metal, rough, glow, finish, material, texture, .. } = &self.extras().look;
        let is_plain = metal.or(*rough).is_none() && *glow == 0.0 && finish.is_none();
        let is_boxed =
            matches!(self.form, Form::Rect { .. } | Form::Circle { .. } | Form::Image { .. });
        let in_world = "on a shape in the world, and not on a flat one";
        let fault = unless(self.transform.at.y == 0.0, "at", "two numbers, in pixels")
            .or(unless(is_plain && material.is_none(), "look", in_world))
            .or(unless(is_boxed || texture.is_none(), "texture", "on a rect or a circle"));
        fault.filter(|_| self.form.is_flat())
    }
}

impl Look {
    fn fault(&self) -> Option<Fault> {
        let is_cropped = self.crop.abs().cmple(glam::Vec4::splat(FAR)).all();
        (SHARE.fault("opacity", &self.opacity))
            .or_else(|| SHARE.fault("metal", &self.metal?))
            .or_else(|| SHARE.fault("rough", &self.rough?))
            .or_else(|| MULTIPLE.fault("glow", &self.glow))
            .or_else(|| unless(is_cropped, "crop", VECTOR.need))
            .or_else(|| self.material.as_ref()?.fault())
    }
}

impl Words {
    fn fault(&self) -> Option<Fault> {
        unless(self.text.len() <= Words::LIMIT, "text", "at most 100,000 bytes")
            .or_else(|| AMOUNT.fault("wrap", &self.wrap?))
    }
}

impl Animation {
    fn fault(&self) -> Option<Fault> {
        let mut moments = [&self.first].into_iter().chain(self.second.as_ref().map(|(it, _)| it));
        unless(moments.all(|it| it.seconds.abs() <= FAR.into()), "time for `clip`", VECTOR.need)
            .or_else(|| SHARE.fault("share for `mix`", &self.second.as_ref()?.1))
    }
}

/// The fault of the first of some columns that is not `count` rows long.
fn uneven<const N: usize>(
    count: usize,
    columns: [(&'static str, Option<usize>); N],
) -> Option<Fault> {
    let too_many = unless(count <= Copies::LIMIT, "number of positions", "at most 4,194,304");
    let is_even = |(attribute, rows): (_, Option<usize>)| {
        unless(rows? == count, attribute, "as long as the column of positions")
    };
    too_many.or_else(|| columns.into_iter().find_map(is_even))
}

impl Copies {
    /// The rows themselves are never read here. The GPU draws nothing for a bad one.
    fn fault(&self) -> Option<Fault> {
        let count = self.positions.len();
        let scales = self.scales.as_ref().map(|scales| match scales {
            Scales::Even(scales) => scales.len(),
            Scales::ByAxis(scales) => scales.len(),
        });
        let columns = [
            ("column of `turns`", self.turns.as_ref().map(|it| it.len())),
            ("column of `scales`", scales),
            ("column of `paints`", self.paints.as_ref().map(|it| it.len())),
            ("`column`", self.own.iter().map(|(_, it)| it.rows()).find(|rows| *rows != count)),
        ];
        uneven(count, columns)
            .or(unless(
                self.own.iter().all(|(_, it)| it.words().len() <= 1 << 24),
                "`column`",
                "at most 64 MB",
            ))
            .or_else(|| VECTOR.fault("at", &self.each.at))
            .or_else(|| TURN.fault("turn", &self.each.turn))
            .or_else(|| VECTOR.fault("scale", &self.each.scale))
    }
}

impl Knots {
    fn fault(&self) -> Option<Fault> {
        let Knots { positions, pixels, triangles, normals, uvs, scales, paints, .. } = self;
        let count = positions.len() + pixels.len();
        let columns = [
            ("column of `normals`", normals.as_ref().map(|it| it.len())),
            ("column of `uvs`", uvs.as_ref().map(|it| it.len())),
            ("column of `scales`", scales.as_ref().map(|it| it.len())),
            ("column of `paints`", paints.as_ref().map(|it| it.len())),
        ];
        let within = |attribute, span: Option<[f64; 2]>, [low, high]: [f32; 2], need| {
            let [least, most] = span?;
            unless(least >= low.into() && most <= high.into(), attribute, need)
        };
        let (any, last) = ([-FAR, FAR], count as f32 - 1.0);
        uneven(count, columns)
            .or(unless(
                triangles.len() <= Copies::LIMIT,
                "number of triangles",
                "at most 4,194,304",
            ))
            .or_else(|| within("position", positions.span().or(pixels.span()), any, VECTOR.need))
            .or_else(|| within("triangle", triangles.span(), [0.0, last], "three of its positions"))
            .or_else(|| within("normal", normals.as_ref()?.span(), any, VECTOR.need))
            .or_else(|| within("uv", uvs.as_ref()?.span(), any, VECTOR.need))
            .or_else(|| within("scale", scales.as_ref()?.span(), [0.0, FAR], AMOUNT.need))
            .or_else(|| within("paint", paints.as_ref()?.span(), [0.0, 1.0], COLOR.need))
    }
}
