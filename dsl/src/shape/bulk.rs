//! Shapes that are made of columns: instances, points, paths and meshes.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::form::Form;
use super::{Content, Extras};
use crate::column::{AnyColumn, Row};
use crate::transform::Transform;
use crate::{Color, Column, Name, Shape};

/// Where the copies of a shape are. [`Shape`]'s methods describe each column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Copies {
    /// The shape's own transform, which comes before each copy's.
    pub each: Transform,
    pub positions: Column<Vec3>,
    pub turns: Option<Column<Quat>>,
    pub scales: Option<Scales>,
    pub paints: Option<Column<Color>>,
    pub own: Vec<(Name, AnyColumn)>,
}

/// What [`Shape::scales`] takes: a column of multiples, or of one multiple for each axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Scales {
    Even(Column<f32>),
    ByAxis(Column<Vec3>),
}

/// The points of a mesh, a path, a stroke or a polygon. [`Shape`]'s methods describe each column.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Knots {
    /// Empty in a flat shape.
    pub positions: Column<Vec3>,
    /// Empty in any other.
    pub pixels: Column<Vec2>,
    pub triangles: Column<[u32; 3]>,
    pub normals: Option<Column<Vec3>>,
    pub uvs: Option<Column<Vec2>>,
    pub scales: Option<Column<f32>>,
    pub paints: Option<Column<Color>>,
    pub smooth: bool,
    pub closed: bool,
}

impl Copies {
    /// The most copies of one shape, and the most points or triangles in one.
    pub const LIMIT: usize = 1 << 22;

    /// From the space of the copy at `index` to that of the whole.
    pub fn transform(&self, index: usize) -> Transform {
        let turn = self.turns.as_ref().map_or(Quat::IDENTITY, |turns| turns[index]);
        let scale = match &self.scales {
            Some(Scales::Even(scales)) => Vec3::splat(scales[index]),
            Some(Scales::ByAxis(scales)) => scales[index],
            None => Vec3::ONE,
        };
        Transform { at: self.positions[index], turn, scale }
    }
}

/// A number that a column of scales can hold: `f32` or [`Vec3`].
pub trait Scale: Row {
    #[doc(hidden)]
    fn scales(column: Column<Self>) -> Scales;
}

impl Scale for f32 {
    fn scales(column: Column<f32>) -> Scales {
        Scales::Even(column)
    }
}

impl Scale for Vec3 {
    fn scales(column: Column<Vec3>) -> Scales {
        Scales::ByAxis(column)
    }
}

/// A copy of `shape` at each of some positions, in one draw call. `view` pays the same for a million
/// as for one, and only the rows that were written go to the GPU.
///
/// The shape's own transform applies to each copy. One that is set after this moves them all.
///
/// ```
/// # use sonorama_dsl::*;
/// let places: Column<Vec3> = (0..1000).map(|n| vec3(n as f32, 0.0, -9.0)).collect();
/// let fence = instances(cuboid(0.1, 1.0, 0.1).at([0.0, 0.5, 0.0]), &places).named("fence");
/// ```
pub fn instances(mut shape: Shape, positions: impl Into<Column<Vec3>>) -> Shape {
    let each = std::mem::replace(&mut shape.transform, Transform::IDENTITY);
    let (positions, own) = (positions.into(), Vec::new());
    let copies = Copies { each, positions, turns: None, scales: None, paints: None, own };
    let fits = !shape.form.is_flat() && shape.extras().copies.is_none();
    let need = "of one shape in the world, and not of a flat one or of other instances";
    shape.set_if("`instances`", need, |extras| fits.then(|| extras.copies = Some(Box::new(copies))))
}

/// A round dot at each of some positions, `width` metres across, that faces the camera and takes no
/// light. They are [`instances`], and take the same columns.
pub fn points(positions: impl Into<Column<Vec3>>, width: f32) -> Shape {
    instances(Shape::new(Form::Point { width }), positions)
}

/// A round tube through some points, `width` metres thick, with round ends.
pub fn path(points: impl Into<Column<Vec3>>, width: f32) -> Shape {
    let knots = Knots { positions: points.into(), ..Knots::default() };
    Shape::holding(Form::Path { width }, Content::Knots(Box::new(knots)))
}

/// A surface of your own. Each triangle is three indices into `positions`, anticlockwise from the
/// front, and is seen from both sides. It goes to the GPU again only when a column has changed.
pub fn mesh(positions: impl Into<Column<Vec3>>, triangles: impl Into<Column<[u32; 3]>>) -> Shape {
    let (positions, triangles) = (positions.into(), triangles.into());
    let knots = Knots { positions, triangles, ..Knots::default() };
    Shape::holding(Form::Mesh, Content::Knots(Box::new(knots)))
}

impl Extras {
    fn knots(&mut self) -> Option<&mut Knots> {
        let Content::Knots(knots) = &mut self.content else { return None };
        Some(knots)
    }
}

impl Shape {
    /// Sets something of the knots, if the form is one that `fits`.
    fn set_knots(
        self,
        [attribute, need]: [&'static str; 2],
        fits: fn(&Form) -> bool,
        change: impl FnOnce(&mut Knots),
    ) -> Shape {
        let fits = fits(&self.form);
        self.set_if(attribute, need, |extras| extras.knots().filter(|_| fits).map(change))
    }

    /// Turns each of its instances.
    pub fn turns(self, turns: impl Into<Column<Quat>>) -> Shape {
        self.set_if("`turns`", "on instances", |extras| {
            extras.copies.as_mut().map(|copies| copies.turns = Some(turns.into()))
        })
    }

    /// Scales each of its instances or points, by an `f32` or a [`Vec3`], or multiplies the width of
    /// a path or a stroke at each of its points.
    pub fn scales<S: Scale>(self, scales: impl Into<Column<S>>) -> Shape {
        let is_line = matches!(self.form, Form::Path { .. } | Form::Stroke { .. });
        let need = "on instances or points, or a column of `f32` on a path or a stroke";
        self.set_if("`scales`", need, |extras| {
            match (&mut extras.copies, S::scales(scales.into())) {
                (Some(copies), scales) => copies.scales = Some(scales),
                (None, Scales::Even(scales)) if is_line => extras.knots()?.scales = Some(scales),
                (None, _) => return None,
            }
            Some(())
        })
    }

    /// Colours each of its instances, or each point of points, a path, a stroke, a polygon or a mesh.
    pub fn paints(self, paints: impl Into<Column<Color>>) -> Shape {
        let need = "on instances, points, a path, a stroke, a polygon or a mesh";
        self.paint_by_default(Color::WHITE).set_if("`paints`", need, |extras| {
            let place = match extras.copies {
                Some(ref mut copies) => &mut copies.paints,
                None => &mut extras.knots()?.paints,
            };
            *place = Some(paints.into());
            Some(())
        })
    }

    /// Gives each of its instances a row of your own, which a [`material`](Self::material) reads as
    /// the member of its `Instance` that has this name.
    pub fn column<T: Row>(self, name: impl Into<Name>, rows: impl Into<Column<T>>) -> Shape {
        self.set_if("`column`", "on instances or points", |extras| {
            let (own, name) = (&mut extras.copies.as_mut()?.own, name.into());
            own.retain(|(other, _)| *other != name);
            own.push((name, rows.into().erased()));
            Some(())
        })
    }

    /// The way that a mesh faces at each position. By default each triangle is flat, unless the mesh
    /// is [`smooth`](Self::smooth).
    pub fn normals(self, normals: impl Into<Column<Vec3>>) -> Shape {
        let is_mesh = |form: &Form| matches!(form, Form::Mesh);
        self.set_knots(["`normals`", "on a mesh"], is_mesh, |it| it.normals = Some(normals.into()))
    }

    /// Where each position of a mesh is in its texture, from (0, 0) at the top left to (1, 1).
    pub fn uvs(self, uvs: impl Into<Column<Vec2>>) -> Shape {
        let is_mesh = |form: &Form| matches!(form, Form::Mesh);
        self.set_knots(["`uvs`", "on a mesh"], is_mesh, |it| it.uvs = Some(uvs.into()))
    }

    /// Makes a path, a stroke or a polygon curve through its points, as a Catmull-Rom spline, or
    /// shades a mesh as if it were curved.
    pub fn smooth(self) -> Shape {
        let need = "on a path, a stroke, a polygon or a mesh";
        self.set_knots(["`smooth`", need], |_| true, |knots| knots.smooth = true)
    }

    /// Joins the end of a path or a stroke to its start.
    pub fn closed(self) -> Shape {
        let is_line = |form: &Form| matches!(form, Form::Path { .. } | Form::Stroke { .. });
        self.set_knots(["`closed`", "on a path or a stroke"], is_line, |knots| knots.closed = true)
    }
}
