//! The materials of a glTF file, and their textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Image, Index, Material, Value, deserialize};

use super::data::{Budget, Data};
use super::{damaged, item, known};
use crate::{Alpha, Cover, Level, Map, Sampling, Surface, Texture, Unusable, Wrap};

const TRANSFORM: &str = "KHR_texture_transform";

/// The brightest that a surface glows, which keeps it finite as a 16-bit float.
const BRIGHTEST: f32 = 60_000.0;

/// Makes each material and each texture once, and only if it is used.
pub struct Materials<'a> {
    pub budget: Budget,
    data: &'a Data<'a>,
    surfaces: BTreeMap<Option<Index<Material>>, Arc<Surface>>,
    images: BTreeMap<Source<'a>, Result<(Level, Alpha), Unusable>>,
    textures: BTreeMap<(Source<'a>, Role), Arc<Texture>>,
}

/// An image's URI or buffer view. Several images may have the same.
type Source<'a> = (Option<&'a str>, Option<Index<json::buffer::View>>);

/// What a texture's channels mean, which decides how its mipmaps are made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Numbers,
    Color,
    ColorAndAlpha,
}

/// A material's mention of a texture, with its set of coordinates and their transform.
type Mention = (Index<json::Texture>, u32, Option<TextureTransform>);

impl<'a> Materials<'a> {
    pub fn new(data: &'a Data<'a>) -> Materials<'a> {
        let cause = "would take the model's textures over 1 GiB";
        let budget = Budget::new(Unusable::new(cause, "Scale its textures down"));
        let (surfaces, images, textures) = Default::default();
        Materials { budget, data, surfaces, images, textures }
    }

    /// A material, or the format's default one.
    pub fn surface(&mut self, index: Option<Index<Material>>) -> Result<Arc<Surface>, Unusable> {
        if let Some(surface) = self.surfaces.get(&index) {
            return Ok(surface.clone());
        }
        let material =
            index.map(|it| item(&self.data.root.materials, it, "material")).transpose()?;
        let surface = Arc::new(self.convert(material.unwrap_or(&Material::default()))?);
        Ok(self.surfaces.entry(index).or_insert(surface).clone())
    }

    fn convert(&mut self, material: &Material) -> Result<Surface, Unusable> {
        let (pbr, extensions) = (&material.pbr_metallic_roughness, material.extensions.as_ref());
        let (normal, occlusion) = (&material.normal_texture, &material.occlusion_texture);
        let cover = match known(material.alpha_mode, "alpha mode")? {
            AlphaMode::Opaque => Cover::Opaque,
            AlphaMode::Mask => {
                Cover::Cut(material.alpha_cutoff.unwrap_or_default().0.clamp(0.0, 2.0))
            }
            AlphaMode::Blend => Cover::Blend,
        };
        let plain = |info: &Option<Info>| {
            let Info { index, tex_coord, extensions, .. } = info.clone()?;
            Some((index, tex_coord, extensions.and_then(|it| it.texture_transform)))
        };
        // The parser knows the transform only of the other three maps.
        let transform = |json: Option<&Value>| deserialize::from_value(json?.clone()).ok();
        let bumps = normal.as_ref().map(|it| {
            (
                it.index,
                it.tex_coord,
                transform(it.extensions.as_ref().and_then(|it| it.others.get(TRANSFORM))),
            )
        });
        let shade = occlusion.as_ref().map(|it| {
            (
                it.index,
                it.tex_coord,
                transform(it.extensions.as_ref().and_then(|it| it.others.get(TRANSFORM))),
            )
        });
        let paint = if cover == Cover::Opaque { Role::Color } else { Role::ColorAndAlpha };
        let mentions = [
            (plain(&pbr.base_color_texture), paint),
            (plain(&pbr.metallic_roughness_texture), Role::Numbers),
            (bumps, Role::Numbers),
            (shade, Role::Numbers),
            (plain(&material.emissive_texture), Role::Color),
        ];
        let maps = mentions.map(|(mention, role)| {
            self.map(mention?, role).map_err(|flaw| self.data.flaw(flaw.cause, flaw.remedy)).ok()
        });
        let strength = match extensions.and_then(|it| it.emissive_strength.as_ref()) {
            // Without the map that says where, all of it would glow.
            _ if material.emissive_texture.is_some() && maps[4].is_none() => 0.0,
            Some(strength) => strength.emissive_strength.0.clamp(0.0, BRIGHTEST),
            None => 1.0,
        };
        let emission = Vec3::from(material.emissive_factor.0);
        Ok(Surface {
            paint: Vec4::from(pbr.base_color_factor.0).clamp(Vec4::ZERO, Vec4::ONE),
            metal: pbr.metallic_factor.0.clamp(0.0, 1.0),
            rough: pbr.roughness_factor.0.clamp(0.0, 1.0),
            emission: emission.clamp(Vec3::ZERO, Vec3::ONE) * strength,
            maps,
            bump: normal.as_ref().map(|it| it.scale).filter(|it| it.is_finite()).unwrap_or(1.0),
            occlusion: occlusion.as_ref().map_or(1.0, |it| it.strength.0.clamp(0.0, 1.0)),
            cover,
            two_sided: material.double_sided,
            unlit: extensions.is_some_and(|it| it.unlit.is_some()),
        })
    }

    fn map(&mut self, (index, set, transform): Mention, role: Role) -> Result<Map, Unusable> {
        let (root, transform) = (self.data.root, transform.unwrap_or_default());
        let without = |name: String, Unusable { cause, remedy }| {
            Unusable::new(format!("is drawn without {name}, which {cause}"), remedy)
        };
        let broken = |why| without(format!("its texture {index}"), why);
        let texture = item(&root.textures, index, "texture").map_err(broken)?;
        let no_image = || Unusable::new("has no PNG or JPEG image", "Export it again with one");
        let image = root.get(texture.source).ok_or_else(no_image).map_err(broken)?;
        let sampler = texture.sampler.map(|it| item(&root.samplers, it, "sampler")).transpose();
        let sampler = sampler.map_err(broken)?.cloned().unwrap_or_default();
        let set = transform.tex_coord.unwrap_or(set);
        if set > 1 {
            let remedy = "Export it again with at most two UV maps";
            return Err(broken(Unusable::new("uses a UV map after the second", remedy)));
        }
        // The format turns anticlockwise as an image is seen, where V runs down.
        let (scale, turn, offset) = (transform.scale.0, -transform.rotation.0, transform.offset.0);
        let transform = Affine2::from_scale_angle_translation(scale.into(), turn, offset.into());
        if !transform.is_finite() {
            return Err(broken(damaged("its transform is not finite")));
        }
        let texture = self.texture(image, role).map_err(|why| {
            without(self.data.name(image.uri.as_deref(), "image", texture.source.value()), why)
        })?;
        let pixelated = sampler.mag_filter == Some(Valid(MagFilter::Nearest));
        let sampling = Sampling { wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap), pixelated };
        Ok(Map { texture, sampling, second: set == 1, transform })
    }

    fn texture(&mut self, image: &'a Image, role: Role) -> Result<Arc<Texture>, Unusable> {
        let Materials { budget, data, images, textures, .. } = self;
        let source = (image.uri.as_deref(), image.buffer_view);
        // Mipmaps add a third. The first texture of an image is paid for before it is decoded.
        let pay = |pixels: usize| budget.spend(pixels + pixels / 3, 4);
        let is_first = !images.contains_key(&source);
        let decoded = images.entry(source).or_insert_with(|| {
            let whole = match source {
                (Some(uri), _) => Level::decode(&data.fetch(uri)?, false, pay)?,
                (None, Some(view)) => Level::decode(data.view(view)?.0, false, pay)?,
                (None, None) => return Err(damaged("it has no data")),
            };
            let alpha = whole.alpha();
            Ok((whole, alpha))
        });
        let (whole, alpha) = decoded.as_ref().map_err(Unusable::clone)?;
        let role = if *alpha == Alpha::None { role.min(Role::Color) } else { role };
        if let Some(texture) = textures.get(&(source, role)) {
            return Ok(texture.clone());
        }
        if !is_first {
            pay(whole.pixels.len())?;
        }
        let mut whole = whole.clone();
        if role != Role::ColorAndAlpha {
            whole.pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
        }
        let texture = Arc::new(Texture::new(whole, role != Role::Numbers));
        Ok(textures.entry((source, role)).or_insert(texture).clone())
    }
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
