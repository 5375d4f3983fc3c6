//! What picking needs of a shape beyond its values: its triangles, its model or its text.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use sonorama_core::{Library, Mesher, Model, Paragraph, Problems, Typesetter};
use sonorama_dsl::check::Checked;
use sonorama_dsl::tree::{Content, Form};
use sonorama_dsl::{Asset, Shape};

use super::body::Body;
use super::walk::Site;

/// It keeps what was used between its last two sweeps.
#[derive(Default)]
pub(super) struct Workshop {
    mesher: Mesher,
    typesetter: Typesetter,
}

/// The files of one instant.
pub(crate) struct Supplies<'a> {
    pub library: &'a Library,
    /// Those that have been found to be loading. They count as that until the instant is over, so
    /// that a tape need only list them.
    pub loading: &'a mut Vec<Asset>,
    pub problems: &'a mut Problems,
}

impl Supplies<'_> {
    /// What `get` makes of a file, unless that is loading, as it is if `get` makes nothing.
    fn ready<T>(
        &mut self,
        file: Option<&Asset>,
        get: impl FnOnce(&Library, &mut Problems) -> Option<T>,
    ) -> Option<T> {
        if file.is_some_and(|file| self.loading.contains(file)) {
            return None;
        }
        let made = get(self.library, self.problems);
        self.loading.extend(file.filter(|_| made.is_none()).cloned());
        made
    }
}

impl Workshop {
    /// That of a shape in the world, unless it has a fault or is loading.
    pub fn body(&mut self, site: &Site, shape: &Shape, supplies: &mut Supplies) -> Option<Body> {
        if shape.fault().is_some() {
            return None;
        }
        match (shape.form, &shape.extras().content) {
            (Form::Capsule { .. } | Form::Torus { .. } | Form::Path { .. } | Form::Mesh, _) => {
                self.mesher.triangles(shape).map(|(triangles, place)| {
                    Body::Triangles(triangles, place, shape.form == Form::Mesh)
                })
            }
            (_, Content::Model(file, pose)) => supplies.ready(Some(file), |library, problems| {
                let loaded = library.get::<Model>(file).reported(
                    file,
                    || site.scope.path_of(shape),
                    problems,
                );
                let Some(model) = loaded.value else {
                    return loaded.trouble.map(|_| Body::Solid(Form::Cuboid { size: Vec3::ONE }));
                };
                let limbs = model.limbs(pose.as_deref()).or_else(|_| model.limbs(None));
                Some(Body::Limbs(limbs.unwrap_or_default()))
            }),
            (Form::Sprite { size }, _) => Some(Body::card(shape, size)),
            (Form::Point { width }, _) => Some(Body::card(shape, Vec2::splat(width))),
            (Form::Label { height }, _) => {
                Some(Body::card(shape, self.paragraph(site, shape, supplies)?.size * height))
            }
            (form, _) => form.is_solid().then_some(Body::Solid(form)),
        }
    }

    /// That of a flat shape, which may need none, unless it has a fault or is loading.
    pub fn lettering(
        &mut self,
        site: &Site,
        shape: &Shape,
        supplies: &mut Supplies,
    ) -> Option<Option<Arc<Paragraph>>> {
        match shape.form {
            _ if shape.fault().is_some() => None,
            Form::Text { .. } => self.paragraph(site, shape, supplies).map(Some),
            _ => Some(None),
        }
    }

    fn paragraph(
        &mut self,
        site: &Site,
        shape: &Shape,
        supplies: &mut Supplies,
    ) -> Option<Arc<Paragraph>> {
        supplies.ready(shape.words()?.0.font.as_ref(), |library, problems| {
            self.typesetter.set(shape, library, &|| site.scope.path_of(shape), problems)
        })
    }

    pub fn sweep(&mut self) {
        self.mesher.sweep();
        self.typesetter.sweep();
    }
}
