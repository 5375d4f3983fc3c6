//! The WGSL of Sonorama's renderer.
//!
//! Each file has one job. WGSL has no imports, so a program is a few files joined together. All but
//! [`SCATTER`] keep to what WebGL2 can do.

macro_rules! joined {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!($file, ".wgsl"))),+)
    };
}

/// What a program for shapes does with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shading {
    /// Writes their depth in a shadow map.
    Caster,
    /// Lights them in one paint.
    Matt,
    /// Gives them any look.
    Rich,
    /// The same, but it lacks the functions `prepare_material` and `surface`.
    Custom,
}

/// A program for shapes, which has a `vertex` and a `fragment` entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shapes {
    /// Whether it takes the vertices of a unit solid, or those of any other mesh.
    pub solid: bool,
    /// Whether it takes instances as columns, or as rows.
    pub columns: bool,
    /// What it does with them.
    pub shading: Shading,
}

impl Shapes {
    /// Its WGSL.
    pub fn source(self) -> String {
        const SEEN: &str =
            joined!("frame", "dither", "encode", "sky", "shadow", "light", "develop");
        const RICH: &str = joined!("material", "maps", "finishes", "shine", "rich");
        let shading = match self.shading {
            Shading::Caster => [joined!("maps", "caster"), "", ""],
            Shading::Matt => [SEEN, joined!("matt"), ""],
            Shading::Rich => [SEEN, RICH, joined!("usual")],
            Shading::Custom => [SEEN, RICH, ""],
        };
        let vertices = if self.solid { joined!("solid") } else { joined!("mesh") };
        let instances = if self.columns { joined!("columns") } else { joined!("rows") };
        [[joined!("eye", "row", "draw"), vertices, instances], shading].concat().concat()
    }
}

/// Fills the picture with the sky, behind everything else.
pub const BACKGROUND: &str = joined!("eye", "frame", "dither", "encode", "sky", "background");
/// Draws the flat shapes.
pub const HUD: &str = joined!("hud");
/// The types that a user's material is written with.
pub const MATERIAL: &str = joined!("material");
/// A compute shader that writes words at scattered places in a buffer.
pub const SCATTER: &str = joined!("scatter");

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    #[test]
    fn every_program_is_valid_with_no_optional_capability() {
        let mut all = [BACKGROUND, HUD, SCATTER].map(String::from).to_vec();
        for shading in [Shading::Caster, Shading::Matt, Shading::Rich] {
            let each = (0..4).map(|n| Shapes { solid: n & 1 == 1, columns: n & 2 == 2, shading });
            all.extend(each.map(Shapes::source));
        }
        for source in &all {
            let module = naga::front::wgsl::parse_str(source)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
            Validator::new(ValidationFlags::all(), Capabilities::empty())
                .validate(&module)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        }
    }
}
