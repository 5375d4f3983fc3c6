//! The WGSL of Sonorama's renderer.
//!
//! Each file has one job. WGSL has no imports, so a program is a few files joined together. Every
//! program has a `vertex` and a `fragment` entry point, and keeps to what WebGL2 can do.

macro_rules! programs {
    ($($(#[$doc:meta])* $name:ident: $($file:literal),+;)*) => {
        $($(#[$doc])* pub const $name: &str = concat!($(include_str!(concat!($file, ".wgsl"))),+);)*

        #[cfg(test)]
        const ALL: &[(&str, &str)] = &[$((stringify!($name), $name)),*];
    };
}

programs! {
    /// Draws instances of a mesh, lit, shadowed and fogged.
    SHAPE: "eye", "frame", "dither", "encode", "sky", "place", "shadow", "light", "shape";
    /// Fills the picture with the sky, behind everything else.
    BACKGROUND: "eye", "frame", "dither", "encode", "sky", "background";
    /// Draws instances of a mesh into one shadow map.
    CASTER: "eye", "place", "caster";
}

/// What a user's material is given, and what it gives back.
pub const MATERIAL: &str = include_str!("material.wgsl");

/// Draws flat shapes: boxes, glyphs and triangles, with smooth edges.
pub const HUD: &str = include_str!("hud.wgsl");

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    #[test]
    fn every_program_is_valid_with_no_optional_capability() {
        for (name, source) in ALL {
            let module = naga::front::wgsl::parse_str(source)
                .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
            Validator::new(ValidationFlags::all(), Capabilities::empty())
                .validate(&module)
                .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
            let entries: Vec<_> = module.entry_points.iter().map(|entry| &entry.name).collect();
            assert_eq!(entries, ["vertex", "fragment"], "{name}");
        }
    }
}
