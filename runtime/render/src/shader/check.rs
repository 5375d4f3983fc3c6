//! Compiles a user's WGSL with naga, and says what is wrong in terms of the user's own lines.

use std::error::Error;
use std::iter::successors;

use naga::front::wgsl::{Frontend, Options, ParseError};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, Module, Span};
use sonorama_core::Unusable;

use super::source::Source;

const MOST_BYTES: usize = 256 << 10;

/// What naga refuses: where, with the likeliest place first, and why.
pub(super) struct Refusal {
    places: Vec<Span>,
    message: String,
}

impl Refusal {
    /// Only the places in `source` count, which the refused program starts with.
    pub fn within(&self, source: &str) -> Unusable {
        let mut starts = self.places.iter().filter_map(|span| Some(span.to_range()?.start));
        let place = place(source, starts.find(|start| *start <= source.len()));
        let words = Vec::from_iter(self.message.trim_end_matches('.').split_whitespace());
        Unusable::new(format!("does not compile{place}: {}", words.join(" ")), "Correct the WGSL")
    }

    /// For a joined program, whose places mean nothing to the user.
    pub fn unplaced(self) -> Unusable {
        Refusal { places: Vec::new(), ..self }.within("")
    }
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Refusal {
        let labels = error.labels().map(|(_, label)| label).chain(error.notes().take(3));
        let more = Vec::from_iter(labels.filter(|label| !error.message().contains(label)));
        let more = if more.is_empty() { String::new() } else { format!(" ({})", more.join("; ")) };
        let places = error.labels().map(|(span, _)| span).collect();
        Refusal { places, message: format!("{}{more}", error.message()) }
    }
}

/// " at line 3, column 7" for a byte of `source`, or nothing.
pub(super) fn place(source: &str, at: Option<usize>) -> String {
    let Some(before) = at.and_then(|at| source.get(..at)) else { return String::new() };
    let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
    format!(" at line {}, column {column}", before.split('\n').count())
}

/// The tokens of a shader that is not too large.
pub(super) fn read(text: &str) -> Result<Source<'_>, Unusable> {
    if text.len() > MOST_BYTES {
        let remedy = "Give long tables as parameters, and remove what is not used";
        return Err(Unusable::new("is longer than 256 kB", remedy));
    }
    Ok(Source::new(text))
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
        let start = refusal.places.first().and_then(|span| span.to_range()).map(|span| span.start);
        let is_beyond = start.is_some_and(|start| start > source.text.len());
        let own = is_beyond.then(|| parse(source.text).err()).flatten();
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
        return refuse(
            "the entry point ",
            &entry.name,
            "Remove it, since the renderer has its own",
        );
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
    result.map(drop).map_err(|error| {
        // Both the spans and the causes run from the outside in.
        let mut places = Vec::from_iter(error.spans().map(|(span, _)| *span));
        places.reverse();
        let causes = successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
        Refusal { places, message: causes.last().map(|it| it.to_string()).unwrap_or_default() }
    })
}
