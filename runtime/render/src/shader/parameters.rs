//! A user's `struct Parameters`, which the shader reads as `parameters`.
//!
//! A uniform cannot hold a `bool` or an `array<f32, N>`. So it holds plain words, and generated code
//! makes values of those.

use std::collections::BTreeMap;

use naga::Module;
use sonorama_core::Unusable;
use sonorama_dsl::tree::Arguments;

use super::layout::{Kind, Layout, Member, Plan};
use super::pack::pack;
use super::source::Source;
use super::spelling::{Spelling, generated};

/// The largest uniform that every GPU takes.
const MOST_BYTES: usize = 16 << 10;

/// It has no members if the user declares no such struct.
pub(super) struct Parameters(Option<Layout>);

/// How a shader gets at its parameters.
#[derive(Clone, Copy)]
pub(super) enum Access {
    /// Each `parameters.x` or `parameters.x[n]` becomes a call that reads only that. It does not
    /// compile if the user writes to one, or takes its address.
    InPlace,
    /// Every pixel first copies them all to a variable.
    Copied,
}

/// The parts of a program that its parameters decide.
pub(super) struct Wired {
    /// The user's code in its joined spelling, then the binding and what reads it.
    pub code: String,
    /// Statements that must run before any of the user's.
    pub preparation: String,
}

impl Parameters {
    pub const VARIABLE: &str = "parameters";
    pub const STRUCT: &str = "Parameters";

    pub fn new(module: &Module, spelling: &Spelling) -> Result<Parameters, Unusable> {
        let (name, most_words) = (Parameters::STRUCT, MOST_BYTES / 4);
        Plan { module, spelling, name, is_padded: true, most_words }.layout().map(Parameters)
    }

    /// The bytes of the uniform: a multiple of 16, and never 0.
    pub fn size(&self) -> usize {
        self.0.as_ref().map_or(1, |layout| layout.words.div_ceil(4)) * 16
    }

    /// The uniform, and what is wrong with the first argument that had to be left zero.
    pub fn pack(&self, arguments: &Arguments) -> (Vec<u8>, Option<Unusable>) {
        let mut words = vec![0; self.size() / 4];
        let trouble = self.0.as_ref().and_then(|layout| pack(layout, arguments, &mut words));
        (bytemuck::cast_slice(&words).to_vec(), trouble)
    }

    /// The uniform is binding 0 of `group`.
    pub fn wire(&self, source: &Source, spelling: &Spelling, group: u32, access: Access) -> Wired {
        let (words, word, rows) = (generated("words"), generated("word"), self.size() / 16);
        let mut ours = format!(
            "@group({group}) @binding(0) var<uniform> {words}: array<vec4u, {rows}>;\n\
             fn {word}(at: u32) -> u32 {{ return {words}[at >> 2u][at & 3u]; }}\n"
        );
        let (mut edits, mut preparation) = (BTreeMap::new(), String::new());
        if let Some(layout) = &self.0 {
            let uses = matches!(access, Access::InPlace).then(|| uses(source, layout)).flatten();
            if let Some(uses) = uses {
                ours.extend(read_in_place(source, &uses, &word, &mut edits));
            } else {
                let variable = spelling.of(Parameters::VARIABLE);
                ours += &format!("var<private> {variable}: {};\n", layout.name);
                preparation = layout.reading(&variable, &word, "0u");
            }
        }
        let theirs = source.edited(|index, token| {
            edits.remove(&index).or_else(|| token.is_name().then(|| spelling.of(token.text)))
        });
        Wired { code: format!("{theirs}\n{ours}"), preparation }
    }
}

/// The token of each `parameters`, and the member that it reads. `None` if one reads no member: it
/// is then the whole struct, or a variable of the user's that hides it.
fn uses<'a>(source: &Source, layout: &'a Layout) -> Option<Vec<(usize, &'a Member)>> {
    let tokens = source.tokens.iter().enumerate();
    let uses = tokens.filter(|(_, token)| token.is_name() && token.text == Parameters::VARIABLE);
    uses.map(|(index, _)| {
        let name = (source.word(index + 1) == ".").then(|| source.word(index + 2))?;
        Some((index, layout.members().iter().find(|member| member.name == name)?))
    })
    .collect()
}

/// Notes what takes the place of the tokens of each use, and gives the functions that those call.
fn read_in_place(
    source: &Source,
    uses: &[(usize, &Member)],
    word: &str,
    edits: &mut BTreeMap<usize, String>,
) -> impl Iterator<Item = String> + use<> {
    let mut readers = BTreeMap::new();
    for &(start, Member { name, offset, layout }) in uses {
        let (reader, inputs, layout, at) = match (&layout.kind, closing(source, start + 3)) {
            (Kind::List { item, count, stride }, Some(end)) => {
                let reader = generated(format_args!("item_{name}"));
                edits.extend([(start + 3, format!("{reader}(u32(")), (end, "))".into())]);
                edits.insert(start + 2, String::new());
                let at = format!("{offset}u + min(n, {}u) * {stride}u", count - 1);
                (reader, "n: u32", &**item, at)
            }
            _ => {
                let reader = generated(format_args!("member_{name}"));
                edits.insert(start + 2, format!("{reader}()"));
                (reader, "", layout, format!("{offset}u"))
            }
        };
        edits.extend([(start, String::new()), (start + 1, String::new())]);
        readers.entry(reader).or_insert_with_key(|reader| {
            let (kind, reading) = (&layout.name, layout.reading("it", word, &at));
            format!(
                "fn {reader}({inputs}) -> {kind} {{\nvar it: {kind};\n{reading}return it;\n}}\n"
            )
        });
    }
    readers.into_values()
}

/// The `]` that matches the token at `open`, if that is a `[`.
fn closing(source: &Source, open: usize) -> Option<usize> {
    let mut depth = 0;
    let end = (open..source.tokens.len()).find(|index| {
        depth += i32::from(source.word(*index) == "[") - i32::from(source.word(*index) == "]");
        depth <= 0
    });
    end.filter(|_| source.word(open) == "[")
}
