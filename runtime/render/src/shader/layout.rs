//! Where the numbers of a user's struct lie in a run of 32-bit words, and the WGSL that reads them.

use naga::{ArraySize, Handle, Module, Scalar, ScalarKind, TypeInner};
use sonorama_core::Unusable;

use super::spelling::Spelling;

/// How deep arrays and structs may lie in each other.
const DEEPEST: usize = 16;
/// A list of more items than this is read in a loop.
const UNROLLED: usize = 4;

/// A type of WGSL, laid out.
#[derive(Clone)]
pub(super) struct Layout {
    /// As a joined program spells it.
    pub name: String,
    pub kind: Kind,
    /// How many numbers it holds, and how many words those take with their padding.
    pub numbers: usize,
    pub words: usize,
    /// It starts at a multiple of this many words.
    align: usize,
}

#[derive(Clone)]
pub(super) enum Kind {
    /// A `bool` takes a word too.
    Number(ScalarKind),
    /// A vector, a matrix or an array. The stride is in words.
    List {
        item: Box<Layout>,
        count: usize,
        stride: usize,
    },
    Struct(Vec<Member>),
}

#[derive(Clone)]
pub(super) struct Member {
    pub name: String,
    /// Words from the start of its struct.
    pub offset: usize,
    pub layout: Layout,
}

/// How to lay out one of a module's structs.
pub(super) struct Plan<'a> {
    pub module: &'a Module,
    pub spelling: &'a Spelling<'a>,
    pub name: &'a str,
    /// Whether vectors are aligned, as in WGSL's storage buffers. If not, there is no padding.
    pub is_padded: bool,
    pub most_words: usize,
}

impl Plan<'_> {
    /// `None` if the module has no such struct.
    pub fn layout(&self) -> Result<Option<Layout>, Unusable> {
        let mut types =
            self.module.types.iter().filter(|(_, it)| matches!(it.inner, TypeInner::Struct { .. }));
        let found = types.find(|(_, it)| it.name.as_deref() == Some(self.name));
        found.map(|(handle, _)| self.lay_out(handle, 0)).transpose()
    }

    fn lay_out(&self, handle: Handle<naga::Type>, depth: usize) -> Result<Layout, Unusable> {
        let refuse = |cause: &str, remedy: &str| {
            Err(Unusable::new(format!("has a `struct {}` {cause}", self.name), remedy))
        };
        let naga::Type { name, inner } = &self.module.types[handle];
        let layout = match *inner {
            _ if depth > DEEPEST => return refuse("that is over 16 levels deep", "Flatten it"),
            TypeInner::Scalar(scalar) => number(scalar),
            TypeInner::Vector { size, scalar } => self.vector(size as usize, scalar),
            TypeInner::Matrix { columns, rows, scalar } => {
                let (columns, rows) = (columns as usize, rows as usize);
                list(format!("mat{columns}x{rows}<f32>"), self.vector(rows, scalar), columns)
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
                let item = self.lay_out(base, depth + 1)?;
                list(format!("array<{}, {count}>", item.name), item, count.get() as usize)
            }
            TypeInner::Struct { ref members, .. } => {
                let (mut laid, mut words, mut numbers, mut align) = (Vec::new(), 0_usize, 0, 1);
                for member in members {
                    let layout = self.lay_out(member.ty, depth + 1)?;
                    let offset = words.next_multiple_of(layout.align);
                    (words, numbers) = (offset + layout.words, numbers + layout.numbers);
                    align = align.max(layout.align);
                    laid.push(Member {
                        name: member.name.clone().unwrap_or_default(),
                        offset,
                        layout,
                    });
                    if words > self.most_words {
                        break;
                    }
                }
                let name = self.spelling.of(name.as_deref().unwrap_or_default());
                let words = words.next_multiple_of(align);
                Layout { name, kind: Kind::Struct(laid), numbers, words, align }
            }
            _ => return refuse("that holds more than numbers", "Take the others out"),
        };
        if layout.words > self.most_words {
            return refuse(&format!("of over {} bytes", self.most_words * 4), "Shorten its arrays");
        }
        Ok(layout)
    }

    fn vector(&self, count: usize, scalar: Scalar) -> Layout {
        let item = number(scalar);
        let align = if self.is_padded { count.next_power_of_two() } else { 1 };
        Layout { align, ..list(format!("vec{count}<{}>", item.name), item, count) }
    }
}

/// With no optional capability, every number is of one word.
fn number(Scalar { kind, .. }: Scalar) -> Layout {
    let name = match kind {
        ScalarKind::Bool => "bool",
        ScalarKind::Uint => "u32",
        ScalarKind::Sint => "i32",
        _ => "f32",
    };
    Layout { name: name.into(), kind: Kind::Number(kind), numbers: 1, words: 1, align: 1 }
}

fn list(name: String, item: Layout, count: usize) -> Layout {
    let (stride, align) = (item.words.next_multiple_of(item.align), item.align);
    let [numbers, words] = [item.numbers, stride].map(|each| each.saturating_mul(count));
    Layout { name, kind: Kind::List { item: Box::new(item), count, stride }, numbers, words, align }
}

impl Layout {
    /// Empty unless it is a struct.
    pub fn members(&self) -> &[Member] {
        if let Kind::Struct(members) = &self.kind { members } else { &[] }
    }

    /// Statements that assign to all of `place`. `word` is a function that gives the word at an
    /// index, and `at` is the expression for the first index.
    pub fn reading(&self, place: &str, word: &str, at: &str) -> String {
        match &self.kind {
            Kind::Number(ScalarKind::Bool) => format!("{place} = {word}({at}) != 0u;\n"),
            Kind::Number(_) => format!("{place} = bitcast<{}>({word}({at}));\n", self.name),
            Kind::List { item, count: count @ ..=UNROLLED, stride } => (0..*count)
                .map(|n| {
                    item.reading(&format!("{place}[{n}]"), word, &format!("{at} + {}u", n * stride))
                })
                .collect(),
            Kind::List { item, count, stride } => {
                // An inner loop has a longer place, and so a counter of its own.
                let n = format!("n{}", place.len());
                let at = format!("{at} + {n} * {stride}u");
                let body = item.reading(&format!("{place}[{n}]"), word, &at);
                format!("for (var {n} = 0u; {n} < {count}u; {n}++) {{\n{body}}}\n")
            }
            Kind::Struct(members) => (members.iter())
                .map(|Member { name, offset, layout }| {
                    layout.reading(&format!("{place}.{name}"), word, &format!("{at} + {offset}u"))
                })
                .collect(),
        }
    }
}
