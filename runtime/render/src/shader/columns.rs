//! A user's `struct Instance`, each member of which is a row of a column.
//!
//! WebGL2 has no storage buffers, so a column is a texture of words.

use naga::{Module, ScalarKind};
use sonorama_core::Unusable;
use sonorama_dsl::Name;
use sonorama_dsl::tree::{AnyColumn, Scalar};

use super::layout::{Kind, Layout, Member, Plan};
use super::spelling::{Spelling, generated};

/// The texels in a row of a column's texture. Each is one word.
pub(crate) const COLUMN_WIDTH: u32 = 2048;
const MOST_COLUMNS: usize = 8;
/// With the most instances, the index of a word is still within 32 bits.
const MOST_WORDS: usize = 256;

#[derive(Default)]
pub(super) struct Columns {
    /// `None` if the user declares no such struct.
    layout: Option<Layout>,
    /// For each member.
    scalars: Vec<Scalar>,
}

impl Columns {
    pub const VARIABLE: &str = "instance";
    pub const STRUCT: &str = "Instance";

    pub fn new(module: &Module, spelling: &Spelling) -> Result<Columns, Unusable> {
        let (name, most_words) = (Columns::STRUCT, MOST_WORDS);
        let plan = Plan { module, spelling, name, is_padded: false, most_words };
        let Some(layout) = plan.layout()? else { return Ok(Columns::default()) };
        if layout.members().len() > MOST_COLUMNS {
            let cause = format!("has a `struct Instance` of over {MOST_COLUMNS} members");
            return Err(Unusable::new(cause, "Join some into a vector or an array"));
        }
        let scalars = layout.members().iter().map(|Member { name, layout, .. }| {
            let cause = format!("has a member of `Instance`, `{name}`, that no column can hold");
            let remedy = "Make it an `f32`, a `u32` or an `i32`, or a vector or an array of those";
            scalar(layout).ok_or_else(|| Unusable::new(cause, remedy))
        });
        Ok(Columns { scalars: scalars.collect::<Result<_, _>>()?, layout: Some(layout) })
    }

    pub fn members(&self) -> &[Member] {
        self.layout.as_ref().map_or(&[], Layout::members)
    }

    /// The column for each member, and what is wrong with the first that has none.
    pub fn find(&self, own: &[(Name, AnyColumn)]) -> (Vec<Option<AnyColumn>>, Option<Unusable>) {
        let find = |Member { name, layout, .. }: &Member, scalar: Scalar| {
            let is_it = |it: &Name| it.text() == name && it.numbers().next().is_none();
            let Some((_, column)) = own.iter().find(|(name, _)| is_it(name)) else {
                let cause = format!("reads `instance.{name}`, and is given no such column");
                let remedy = format!("Use it on `instances`, with `.column(\"{name}\", rows)`");
                return Err(Unusable::new(cause, remedy));
            };
            let rows = [(layout.words, scalar), (column.width(), column.scalar())];
            if rows[0] == rows[1] {
                return Ok(column.clone());
            }
            let [takes, given] = rows.map(|(n, scalar)| format!("{n} {scalar:?}").to_lowercase());
            let cause = format!("takes rows of {takes} for `{name}`, and is given rows of {given}");
            Err(Unusable::new(cause, "Give the column and the member of `Instance` one type"))
        };
        let members = self.members().iter().zip(&self.scalars);
        let found = Vec::from_iter(members.map(|(member, scalar)| find(member, *scalar)));
        let trouble = found.iter().find_map(|it| it.as_ref().err()).cloned();
        (found.into_iter().map(Result::ok).collect(), trouble)
    }

    /// The declarations, with bindings from 1 in `group`, and the statements that read the rows of
    /// the instance at `index`.
    pub fn wire(&self, spelling: &Spelling, group: u32) -> [String; 2] {
        let variable = spelling.of(Columns::VARIABLE);
        let declaration = |layout: &Layout| format!("var<private> {variable}: {};\n", layout.name);
        let mut code = self.layout.as_ref().map(declaration).unwrap_or_default();
        let mut preparation = String::new();
        for (Member { name, layout, .. }, binding) in self.members().iter().zip(1..) {
            let [texture, word] = ["column", "cell"].map(|it| generated(format!("{it}_{name}")));
            code += &format!(
                "@group({group}) @binding({binding}) var {texture}: texture_2d<u32>;\n\
                 fn {word}(at: u32) -> u32 {{\n\
                 let texel = vec2u(at % {COLUMN_WIDTH}u, at / {COLUMN_WIDTH}u);\n\
                 return textureLoad({texture}, min(texel, textureDimensions({texture}) - 1u), 0).x;\n\
                 }}\n"
            );
            let at = format!("index * {}u", layout.words);
            preparation += &layout.reading(&format!("{variable}.{name}"), &word, &at);
        }
        [code, preparation]
    }
}

fn scalar(layout: &Layout) -> Option<Scalar> {
    match &layout.kind {
        Kind::Number(ScalarKind::Float) => Some(Scalar::F32),
        Kind::Number(ScalarKind::Uint) => Some(Scalar::U32),
        Kind::Number(ScalarKind::Sint) => Some(Scalar::I32),
        Kind::List { item, .. } => scalar(item),
        Kind::Number(_) | Kind::Struct(_) => None,
    }
}
