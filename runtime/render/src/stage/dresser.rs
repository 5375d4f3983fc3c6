//! From a shape that is more than a plain solid, and the files that it names, to kinds and rows.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3, Vec4Swizzles, vec2};
use sonorama_core::{
    Alpha, Cover, Level, Library, Limb, Loaded, Mesher, Model, Paragraph, Sampling, Texture,
    Triangles, Typesetter, Vertex, Wrap,
};
use sonorama_dsl::tree::{Content, Copies, Extras, Form, Look, Scales};
use sonorama_dsl::{Animation, Asset, Color, Shape};

use super::keys::{Bits, Same, Stamped};
use super::kinds::{Columns, Geometry, Kind, Style};
use super::materials::Materials;
use super::row::{Mesh, Row};
use super::visit::Surroundings;

/// Stands in for an image, a model or a shader that cannot be used: magenta and black squares.
static MISSING: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let is_dark = |at: u32| (at / 16 + at / 64 / 16) % 2 == 1;
    let pixels =
        (0..64 * 64).map(|at| if is_dark(at) { [40, 0, 40, 255] } else { [255, 0, 255, 255] });
    Arc::new(Texture::new(Level { size: [64; 2], pixels: pixels.collect() }, true))
});

/// A unit square that faces +Z.
static CARD: LazyLock<Arc<Triangles>> = LazyLock::new(|| {
    let corner = |uv: Vec2| {
        let position = vec2(uv.x - 0.5, 0.5 - uv.y).extend(0.0);
        Vertex { position, normal: Vec3::Z, uvs: [uv; 2], paint: [u8::MAX; 4] }
    };
    let corners = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(corner);
    Arc::new(Triangles::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]]))
});

#[derive(Default)]
pub(crate) struct Dresser {
    pub library: Library,
    mesher: Mesher,
    typesetter: Typesetter,
    materials: Materials,
}

/// One mesh of a shape, before the shape's look is put on it.
struct Bare {
    kind: Kind,
    /// From the mesh's space to the shape's.
    fit: Affine3A,
    taper: f32,
    /// In place of the shape's own.
    texture: Option<Arc<Texture>>,
}

impl Bare {
    fn solid(form: &Form) -> Option<Bare> {
        let mut fit = Affine3A::IDENTITY;
        let (mesh, taper) = Mesh::fitted(form, &mut fit)?;
        Some(Bare { kind: Kind::plain(Geometry::Solid(mesh)), fit, taper, texture: None })
    }

    fn own(triangles: Arc<Triangles>, fit: Affine3A, two_sided: bool) -> Bare {
        let mut kind = Kind::plain(Geometry::Own(Same(triangles)));
        kind.style = Style { rich: true, two_sided, ..kind.style };
        Bare { kind, fit, taper: 0.0, texture: None }
    }

    /// A card of `size`, in the middle of which is the box that its pivot is measured on.
    fn card(shape: &Shape, size: Vec2, measured: Vec2) -> Bare {
        let Extras { look, sheet, .. } = shape.extras();
        let mut bare =
            Bare::own(CARD.clone(), Affine3A::from_scale(size.extend(size.max_element())), true);
        bare.kind.pivot = Bits((0.5 - sheet.pivot().share()) * vec2(1.0, -1.0) * measured);
        bare.kind.style = Style {
            faces: !look.fixed,
            rolls: shape.words().is_none(),
            unlit: true,
            ..bare.kind.style
        };
        bare
    }

    fn limb(Limb { triangles, place, surface }: &Limb) -> Bare {
        let mut bare = Bare::own(triangles.clone(), *place, surface.two_sided);
        bare.kind.cutoff = Bits(match surface.cover {
            Cover::Opaque => Kind::WHOLE,
            // An opacity that is just the cutoff is drawn.
            Cover::Cut(cutoff) => cutoff.min(1.0) - 1e-4,
            Cover::Blend => Kind::SOFT,
        });
        (bare.kind.style.unlit, bare.kind.surface) = (surface.unlit, Some(Same(surface.clone())));
        bare
    }
}

impl Dresser {
    pub fn new(library: Library) -> Dresser {
        Dresser { library, ..Dresser::default() }
    }

    /// Lets go of what the last update did not use.
    pub fn sweep(&mut self) {
        self.mesher.sweep();
        self.typesetter.sweep();
    }

    /// `None` while it loads.
    pub fn texture(
        &self,
        file: &Asset,
        shape: &Shape,
        around: &mut Surroundings,
    ) -> Option<Arc<Texture>> {
        let Loaded { value, trouble } =
            self.library.get(file).reported(file, || around.scope.path_of(shape), around.problems);
        value.or_else(|| trouble.map(|_| MISSING.clone()))
    }

    /// `None` while its font loads.
    pub fn paragraph(
        &mut self,
        shape: &Shape,
        around: &mut Surroundings,
    ) -> Option<Arc<Paragraph>> {
        let scope = around.scope;
        self.typesetter.set(shape, &self.library, &|| scope.path_of(shape), around.problems)
    }

    /// Shows each piece of a shape that is at `place`. One whose files are loading has none.
    pub fn pieces(
        &mut self,
        shape: &Shape,
        place: &Affine3A,
        around: &mut Surroundings,
        show: &mut dyn FnMut(Kind, Row),
    ) -> Option<()> {
        let Extras { look, copies, content, .. } = shape.extras();
        if look.opacity == 0.0 || copies.as_ref().is_some_and(|it| it.positions.is_empty()) {
            return None;
        }
        let mut texture = match &look.texture {
            Some(file) => Some(self.texture(file, shape, around)?),
            None => None,
        };
        let mut material = None;
        if let Some(own) = &look.material {
            let Loaded { value, trouble } = self.materials.apply(own, shape, &self.library, around);
            match value {
                Some(applied) => material = Some((Arc::unwrap_or_clone(applied), own.clear)),
                None => texture = Some(trouble.map(|_| MISSING.clone())?),
            }
        }
        let mut dress = |mut bare: Bare| {
            bare.wear(look, texture.as_ref());
            if let Some((applied, clear)) = &material {
                bare.kind.cutoff = Bits(if *clear { Kind::SOFT } else { 0.5 });
                (bare.kind.style.rich, bare.kind.material) =
                    (true, Some(Box::new(applied.clone())));
            }
            let (kind, row) = bare.placed(shape, place);
            show(kind, row);
        };
        match content {
            Content::Model(file, pose) => match self.limbs(file, pose.as_deref(), shape, around)? {
                Some(limbs) => limbs.iter().map(Bare::limb).for_each(dress),
                None => {
                    // A model that is saved in centimetres is scaled down too far for a unit cube to be seen.
                    let side = place.matrix3.y_axis.length().clamp(1e-9, 1.0).recip();
                    let cube = Bare::solid(&Form::Cuboid { size: Vec3::splat(side) })?;
                    dress(Bare { texture: Some(MISSING.clone()), ..cube });
                }
            },
            _ => dress(self.bare(shape, around)?),
        }
        Some(())
    }

    /// Of any form but a model.
    fn bare(&mut self, shape: &Shape, around: &mut Surroundings) -> Option<Bare> {
        match shape.form {
            Form::Sprite { size } => Some(Bare::card(shape, size, Vec2::ONE)),
            Form::Point { width } => {
                let mut dot = Bare::card(shape, Vec2::splat(width), Vec2::ONE);
                // A texture has a shape of its own.
                if shape.extras().look.texture.is_none() {
                    (dot.kind.cutoff, dot.kind.style.disc) = (Bits(Kind::SOFT), true);
                }
                Some(dot)
            }
            Form::Label { height } => {
                let paragraph = self.paragraph(shape, around)?;
                let card = self.typesetter.card(&paragraph);
                let bare = Bare::card(shape, card.size * height, paragraph.size / card.size);
                Some(Bare { texture: Some(card.texture.clone()), ..bare })
            }
            form => Bare::solid(&form).or_else(|| {
                let (triangles, fit) = self.mesher.triangles(shape)?;
                Some(Bare::own(triangles, fit, form == Form::Mesh))
            }),
        }
    }

    /// Nothing while it loads, and no limbs if it cannot be used.
    fn limbs(
        &self,
        file: &Asset,
        pose: Option<&Animation>,
        shape: &Shape,
        around: &mut Surroundings,
    ) -> Option<Option<Arc<[Limb]>>> {
        let Loaded::<Model> { value, trouble } =
            self.library.get(file).reported(file, || around.scope.path_of(shape), around.problems);
        let Some(model) = value else { return trouble.map(|_| None) };
        for flaw in model.flaws() {
            around.problems.report(flaw.of(file, around.path(shape)));
        }
        let posed = model.limbs(pose).or_else(|trouble| {
            around.problems.report(trouble.of(file, around.path(shape)));
            model.limbs(None)
        });
        Some(posed.ok())
    }
}

impl Bare {
    fn wear(&mut self, look: &Look, texture: Option<&Arc<Texture>>) {
        let Bare { kind, .. } = self;
        if let Some(texture) = self.texture.take().or_else(|| texture.cloned()) {
            let (from, to) = (look.crop.xy(), look.crop.xy() + look.crop.zw());
            let is_once = from.min(to).min_element() >= 0.0 && from.max(to).max_element() <= 1.0;
            let has_edges = match &kind.geometry {
                Geometry::Solid(_) => true,
                Geometry::Own(triangles) => Arc::ptr_eq(triangles, &CARD),
            };
            let wrap = [if is_once && has_edges { Wrap::Clamp } else { Wrap::Repeat }; 2];
            kind.cutoff = Bits(match texture.alpha {
                Alpha::None => Kind::WHOLE,
                Alpha::Holes => 0.5,
                Alpha::Soft => Kind::SOFT,
            });
            kind.texture = Some((Same(texture), Sampling { wrap, pixelated: look.pixelated }));
        }
        let style = &mut kind.style;
        (kind.crop, style.finish) = (Bits(look.crop), look.finish);
        style.unlit = look.unlit.unwrap_or(style.unlit);
        style.rich |= style.unlit
            || look.metal.or(look.rough).is_some()
            || look.glow > 0.0
            || look.finish.is_some()
            || kind.texture.is_some();
    }

    fn placed(self, shape: &Shape, place: &Affine3A) -> (Kind, Row) {
        let (Bare { mut kind, fit, taper, .. }, Extras { look, copies, .. }) =
            (self, shape.extras());
        let each = copies.as_ref().map_or(fit, |copies| copies.each.affine() * fit);
        let whole = *place * each;
        let is_own = matches!(kind.geometry, Geometry::Own(_));
        kind.style.mirrored = is_own && !kind.style.faces && whole.matrix3.determinant() < 0.0;
        // A dot's rim covers some samples of its pixels, which needs no sorting.
        let is_soft = kind.cutoff.0 == Kind::SOFT && (!kind.style.disc || kind.material.is_some());
        kind.style.blended = look.opacity < 1.0 || is_soft;
        kind.columns = copies.as_deref().map(|copies| Box::new(columns(copies, &each)));
        // The stand-in is to be seen, whatever the paint.
        let is_missing = kind.texture.as_ref().is_some_and(|(it, _)| Arc::ptr_eq(it, &MISSING));
        let paint = if is_missing { Color::WHITE } else { shape.paint };
        (
            kind,
            Row::new(if copies.is_some() { place } else { &whole }, paint, taper).with_look(look),
        )
    }
}

fn columns(copies: &Copies, each: &Affine3A) -> Columns {
    let scales = copies.scales.as_ref().map(|scales| match scales {
        Scales::Even(scales) => scales.erased(),
        Scales::ByAxis(scales) => scales.erased(),
    });
    let turns = copies.turns.as_ref().map(|turns| turns.erased());
    let paints = copies.paints.as_ref().map(|paints| paints.erased());
    let each_has =
        [Some(copies.positions.erased()), turns, scales, paints].map(|it| it.map(Stamped));
    Columns { each_has, each: Bits(each.to_cols_array()) }
}
