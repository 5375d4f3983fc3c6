//! Named lists of numbers, as the words of a struct.

use naga::ScalarKind;
use sonorama_core::Unusable;
use sonorama_dsl::tree::Arguments;

use super::layout::{Kind, Layout};

/// Writes each argument that names a member, or with dots a member of one, and gives the trouble of
/// the first that does not fit. The words of such a one are zero.
pub(super) fn pack(whole: &Layout, arguments: &Arguments, words: &mut [u32]) -> Option<Unusable> {
    let mut trouble = None;
    for (name, numbers) in arguments.iter().filter(|(name, _)| name.numbers().next().is_none()) {
        let found = name.text().split('.').try_fold((whole, 0), |(outer, start), name| {
            let member = outer.members().iter().find(|member| member.name == name)?;
            Some((&member.layout, start + member.offset))
        });
        let Some((layout, start)) = found else { continue };
        let words = &mut words[start..][..layout.words];
        if let Err(misfit) = fill(name.text(), layout, numbers, words) {
            words.fill(0);
            trouble.get_or_insert(misfit);
        }
    }
    trouble
}

fn fill(name: &str, layout: &Layout, numbers: &[f64], words: &mut [u32]) -> Result<(), Unusable> {
    let is_colour = layout.name == "vec4<f32>" && numbers.len() == 3;
    if numbers.len() != layout.numbers && !is_colour {
        let (takes, given) = (layout.numbers, numbers.len());
        let noun = if takes == 1 { "number" } else { "numbers" };
        let cause = format!("takes {takes} {noun} for `{name}`, and is given {given}");
        return Err(Unusable::new(cause, "Give as many as it takes, or change its `Parameters`"));
    }
    // Only a colour runs out, and that is opaque.
    write(layout, &mut numbers.iter().copied().chain([1.0]), words).map_err(|need| {
        let cause = format!("takes {need} for `{name}`, and is given another");
        Unusable::new(cause, "Round it and keep it in that range, or declare it as `f32`")
    })
}

/// The error is what the number that did not fit has to be.
fn write(
    layout: &Layout,
    numbers: &mut impl Iterator<Item = f64>,
    words: &mut [u32],
) -> Result<(), &'static str> {
    match &layout.kind {
        Kind::Number(kind) => word(*kind, numbers.next().unwrap_or(0.0)).map(|it| words[0] = it),
        Kind::List { item, stride, .. } => (words[..layout.words].chunks_mut(*stride))
            .try_for_each(|words| write(item, numbers, words)),
        Kind::Struct(members) => (members.iter())
            .try_for_each(|member| write(&member.layout, numbers, &mut words[member.offset..])),
    }
}

fn word(kind: ScalarKind, number: f64) -> Result<u32, &'static str> {
    match kind {
        ScalarKind::Bool => Ok((number != 0.0).into()),
        ScalarKind::Uint if f64::from(number as u32) == number => Ok(number as u32),
        ScalarKind::Uint => Err("a whole number from 0 to 4,294,967,295"),
        ScalarKind::Sint if f64::from(number as i32) == number => {
            Ok((number as i32).cast_unsigned())
        }
        ScalarKind::Sint => Err("a whole number from -2,147,483,648 to 2,147,483,647"),
        _ => Ok((number as f32).to_bits()),
    }
}
