//! Compiles a user's WGSL with naga, and refuses what a renderer could not run.

use naga::front::wgsl::{Frontend, Options};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, Module};
use sonorama_core::Unusable;

use super::refusal::{Refusal, place};
use super::source::Source;

const MOST_BYTES: usize = 256 << 10;
/// naga recurses at each operator of a chain, and at some thousands it overflows a thread's stack.
const LONGEST_CHAIN: usize = 500;

/// The tokens of a shader that is not too large.
pub(super) fn read(text: &str) -> Result<Source<'_>, Unusable> {
    if text.len() > MOST_BYTES {
        let remedy = "Give long tables as parameters, and remove what is not used";
        return Err(Unusable::new("is longer than 256 kB", remedy));
    }
    let source = Source::new(text);
    let Some(at) = overlong_chain(&source) else { return Ok(source) };
    let place = place(text, Some(at));
    let cause = format!(
        "has an expression or an `if` of over {LONGEST_CHAIN} operators and brackets{place}"
    );
    Err(Unusable::new(cause, "Split that into several statements, or use a `switch`"))
}

/// The byte at which some expression or `if` first passes the limit.
fn overlong_chain(source: &Source) -> Option<usize> {
    /// What lies between two brackets: the links of its current chain, the longest chain that is
    /// nested in that, and the longest that has ended.
    #[derive(Default)]
    struct Level {
        links: usize,
        nested: usize,
        longest: usize,
    }
    let (mut outer, mut level) = (Vec::new(), Level::default());
    for (index, token) in source.tokens.iter().enumerate() {
        let longest = level.longest.max(level.links + level.nested);
        match token.text {
            "(" | "[" | "{" => outer.push(std::mem::take(&mut level)),
            ")" | "]" | "}" => {
                level = outer.pop().unwrap_or_default();
                level.nested = level.nested.max(longest);
                level.links += 1;
            }
            "." | "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "<" | ">" | "=" => {
                level.links += 1;
            }
            _ => {}
        }
        let ends_block = token.text == "}" && source.word(index + 1) != "else";
        if level.links + level.nested > LONGEST_CHAIN {
            return Some(token.at);
        } else if ends_block || matches!(token.text, "," | ";") {
            level = Level {
                longest: level.longest.max(level.links + level.nested),
                ..Level::default()
            };
        }
    }
    None
}

/// A user's source, followed by what is `given` to it. It may declare none of the names there, and
/// nothing that a pipeline would have to supply.
pub(super) fn compile(source: &Source, given: &str) -> Result<Module, Unusable> {
    let refuse = |what: &str, name: &str, remedy: &str| {
        let place = place(source.text, source.place_of(name));
        Err(Unusable::new(format!("declares {what}`{name}`{place}"), remedy))
    };
    if let Some(ours) =
        Source::new(given).declarations().find(|it| source.place_of(it.text).is_some())
    {
        return refuse("", ours.text, "Remove that, since it is declared for you");
    }
    let module = parse(&format!("{}\n{given}", source.text)).map_err(|refusal| {
        // What the user has left open fails only in the text that follows.
        let own = refusal.is_beyond(source.text).then(|| parse(source.text).err()).flatten();
        own.unwrap_or(refusal).within(source.text)
    })?;
    let globals = &module.global_variables;
    if let Some((_, global)) = globals.iter().find(|(_, it)| it.space != AddressSpace::Private) {
        let remedy = "Make it a member of `struct Parameters`, or a `var<private>`";
        return refuse("the binding ", global.name.as_deref().unwrap_or_default(), remedy);
    }
    if let Some((_, constant)) = module.overrides.iter().next() {
        let remedy = "Make it a member of `struct Parameters`, or a `const`";
        return refuse("the override ", constant.name.as_deref().unwrap_or_default(), remedy);
    }
    if let Some(entry) = module.entry_points.first() {
        let remedy = "Remove it, since the renderer has its own";
        return refuse("the entry point ", &entry.name, remedy);
    }
    validate(&module).map_err(|refusal| refusal.within(source.text))?;
    Ok(module)
}

/// Whether any GPU can run a whole program.
pub(super) fn verify(program: &str) -> Result<Module, Refusal> {
    parse(program).and_then(|module| validate(&module).map(|()| module))
}

fn parse(text: &str) -> Result<Module, Refusal> {
    let options = Options { capabilities: Capabilities::empty(), ..Options::new() };
    Ok(Frontend::new_with_options(options).parse(text)?)
}

fn validate(module: &Module) -> Result<(), Refusal> {
    let result = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module);
    result.map(drop).map_err(|error| Refusal::invalid(&error, module))
}
