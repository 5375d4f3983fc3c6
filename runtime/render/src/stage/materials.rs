//! The user's own materials, compiled and given their values.

use foldhash::HashMap;
use sonorama_core::{Library, Loaded};
use sonorama_dsl::tree::Inline;
use sonorama_dsl::{Material, Shader, Shape};

use super::keys::{Same, Stamped};
use super::visit::Surroundings;
use crate::shader::Custom;

/// How many shaders that are written in the program are kept, beside those in use.
const SPARE: usize = 64;

/// A shader with all that it reads.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Applied {
    pub custom: Same<Custom>,
    pub parameters: Vec<u8>,
    /// One for each member of its `Instance`.
    pub columns: Vec<Option<Stamped>>,
}

#[derive(Default)]
pub(super) struct Materials {
    inline: HashMap<Inline, Loaded<Custom>>,
}

impl Materials {
    /// The material of a shape, by its shader's last good version.
    pub fn apply(
        &mut self,
        Material { shader, arguments, .. }: &Material,
        shape: &Shape,
        library: &Library,
        around: &mut Surroundings,
    ) -> Loaded<Applied> {
        let Loaded { value, trouble } = match shader {
            Shader::File(file) => library.get(file),
            Shader::Inline(inline) => self.compiled(inline),
        };
        let own = shape.extras().copies.as_ref().map_or(&[][..], |copies| &copies.own);
        let mut troubles = Vec::from_iter(trouble.as_deref().cloned());
        let value = value.map(|custom| {
            let ((parameters, first), (columns, second)) =
                (custom.pack(arguments), custom.columns(own));
            troubles.extend(first.into_iter().chain(second));
            let columns = columns.into_iter().map(|column| column.map(Stamped)).collect();
            Applied { custom: Same(custom), parameters, columns }.into()
        });
        for trouble in troubles {
            around.problems.report(match shader {
                Shader::File(file) => trouble.of(file, around.path(shape)),
                Shader::Inline(_) => trouble.of("its material's WGSL", around.path(shape)),
            });
        }
        Loaded { value, trouble }
    }

    fn compiled(&mut self, inline: &Inline) -> Loaded<Custom> {
        if !self.inline.contains_key(inline) {
            if self.inline.values().filter(|it| !it.is_held()).count() > SPARE {
                self.inline.retain(|_, it| it.is_held());
            }
            self.inline.insert(inline.clone(), Custom::new(inline.source()).into());
        }
        self.inline[inline].clone()
    }
}
