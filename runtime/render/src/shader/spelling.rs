//! One program from a user's WGSL and the renderer's, in which no name means two things.
//!
//! It is the user's names that change, since one such as `step` may hide a function of WGSL's own
//! that the renderer calls.

use std::collections::BTreeSet;

use naga::keywords::wgsl::BUILTIN_IDENTIFIERS;

use super::source::Source;

/// Starts each of the user's names. Generated names go on with a digit, which no name can.
const PREFIX: &str = "user_";

/// How a user's names are written in a joined program.
pub(super) struct Spelling<'a>(BTreeSet<&'a str>);

impl<'a> Spelling<'a> {
    /// `given` are declared for the user, and `entry` is the function that the renderer calls.
    pub fn new(source: &Source<'a>, given: &[&'a str], entry: &str) -> Spelling<'a> {
        let declared = source.declarations().map(|token| token.text).filter(|name| *name != entry);
        Spelling(declared.chain(given.iter().copied()).collect())
    }

    pub fn of(&self, name: &str) -> String {
        let changes = self.0.contains(name) || name.starts_with(PREFIX);
        format!("{}{name}", if changes { PREFIX } else { "" })
    }
}

/// The name of something that is generated.
pub(super) fn generated(name: impl std::fmt::Display) -> String {
    format!("{PREFIX}0_{name}")
}

/// The user's directives, then the renderer's program, then `body`, which is spelled already.
pub(super) fn join(directives: &[String], engine: &str, body: &str) -> String {
    let engine = Source::new(engine);
    // A browser would refuse a derivative in a branch on a parameter, which it cannot see is uniform.
    let (rule, mut is_ruled) = ("derivative_uniformity", false);
    let mut directives =
        [directives, &engine.directives(), &[format!("diagnostic(off, {rule});")]].concat();
    directives.retain(|line| !line.contains(rule) || !std::mem::replace(&mut is_ruled, true));
    let declared = engine.declarations().map(|token| token.text);
    let hiding = Vec::from_iter(declared.filter(|name| BUILTIN_IDENTIFIERS.contains(name)));
    let engine = engine.edited(|_, token| {
        let clashes = token.text.starts_with(PREFIX) || hiding.contains(&token.text);
        (token.is_name() && clashes).then(|| format!("renderer_{}", token.text))
    });
    format!("{}\n{engine}\n{body}", directives.join("\n"))
}
