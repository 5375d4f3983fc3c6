//! Shaders of the user's own, and the values of their parameters.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::check::Fault;
use crate::name::Text;
use crate::text::{Line, Value};
use crate::{Asset, Color, Name};

/// Where some WGSL is. A string converts to one that names a file under the assets, which is read
/// again when it changes. [`wgsl`] holds the source itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shader {
    /// A file.
    File(Asset),
    #[doc(hidden)]
    Inline(Inline),
}

/// The source of a shader that is written in the program.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inline(Text);

impl Inline {
    /// The WGSL.
    pub fn source(&self) -> &str {
        self.0.as_str()
    }
}

/// A shader that is written in the program. Each different source is compiled once, so give what
/// changes as a parameter.
pub fn wgsl(source: impl Into<std::borrow::Cow<'static, str>>) -> Shader {
    Shader::Inline(Inline(match source.into() {
        std::borrow::Cow::Borrowed(source) => Text::Static(source),
        std::borrow::Cow::Owned(source) => Text::Shared(source.into()),
    }))
}

impl<A: Into<Asset>> From<A> for Shader {
    fn from(file: A) -> Shader {
        Shader::File(file.into())
    }
}

/// Named lists of numbers. The shader that takes them says what type each is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arguments(Vec<(Name, Vec<f64>)>);

impl Arguments {
    /// Gives a name a value, in place of any that it had.
    pub fn set(&mut self, name: Name, value: impl Numbers) {
        let mut numbers = Vec::new();
        value.add_to(&mut numbers);
        match self.0.binary_search_by(|(other, _)| other.cmp(&name)) {
            Ok(at) => self.0[at].1 = numbers,
            Err(at) => self.0.insert(at, (name, numbers)),
        }
    }

    /// Each, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &[f64])> {
        self.0.iter().map(|(name, numbers)| (name, numbers.as_slice()))
    }
}

/// The value of a shader's parameter: a number, a `bool`, a vector, a matrix, a colour, or a list of
/// any of those. Only the numbers count, in order. A colour is three, in linear light.
pub trait Numbers {
    #[doc(hidden)]
    fn add_to(&self, numbers: &mut Vec<f64>);
}

macro_rules! numbers {
    ($($($value:ty),*: |$this:ident| $each:expr;)*) => {
        $($(impl Numbers for $value {
            fn add_to(&self, numbers: &mut Vec<f64>) {
                let $this = *self;
                numbers.extend($each.map(f64::from));
            }
        })*)*
    };
}

numbers! {
    f32, f64, u32, i32, bool: |it| [it];
    Vec2, Vec3, Vec4, Quat: |it| it.to_array();
    Mat3, Mat4: |it| it.to_cols_array();
    Color: |it| it.linear().to_array();
}

impl<T: Numbers> Numbers for [T] {
    fn add_to(&self, numbers: &mut Vec<f64>) {
        self.iter().for_each(|value| value.add_to(numbers));
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn add_to(&self, numbers: &mut Vec<f64>) {
        self[..].add_to(numbers);
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn add_to(&self, numbers: &mut Vec<f64>) {
        self[..].add_to(numbers);
    }
}

impl<T: Numbers + ?Sized> Numbers for &T {
    fn add_to(&self, numbers: &mut Vec<f64>) {
        (**self).add_to(numbers);
    }
}

/// A surface in WGSL, with the values of its parameters. Make one with [`material`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Material {
    #[doc(hidden)]
    pub shader: Shader,
    #[doc(hidden)]
    pub arguments: Arguments,
    #[doc(hidden)]
    pub clear: bool,
}

/// A material from a file under the assets, or from [`wgsl`]. The manual's page on looks says what
/// the shader has to hold.
pub fn material(shader: impl Into<Shader>) -> Material {
    Material { shader: shader.into(), arguments: Arguments::default(), clear: false }
}

impl Material {
    /// Gives a value to the member of the shader's `Parameters` that has this name. One that is given
    /// none is zero, and a name that the shader lacks is ignored. Changing a value compiles nothing.
    pub fn set(mut self, name: impl Into<Name>, value: impl Numbers) -> Material {
        self.arguments.set(name.into(), value);
        self
    }

    /// Blends by the opacity that the shader gives. Without this a surface is either there or, where
    /// its opacity is under a half, cut away.
    pub fn transparent(mut self) -> Material {
        self.clear = true;
        self
    }

    pub(crate) fn fault(&self) -> Option<Fault> {
        let mut numbers = self.arguments.iter().flat_map(|(_, numbers)| numbers);
        let is_bad = numbers.any(|number| !(*number as f32).is_finite());
        is_bad.then_some(Fault { attribute: "parameter", need: "finite numbers, not NaN" })
    }

    pub(crate) fn describe(&self, line: &mut Line) {
        match &self.shader {
            Shader::File(file) => line.add("material", file),
            Shader::Inline(_) => line.word("material"),
        };
        for (name, numbers) in self.arguments.iter() {
            let numbers = Vec::from_iter(numbers.iter().map(|number| (*number as f32).text()));
            line.word(format_args!("set.{name}={}", numbers.join(",")));
        }
        line.flag("transparent", self.clear);
    }
}
