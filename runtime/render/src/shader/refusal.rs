//! naga's errors, on one line and in terms of the user's own source.

use std::error::Error;
use std::iter::successors;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::proc::TypeResolution;
use naga::valid::{
    CallError, ExpressionError, FunctionError, GlobalVariableError, ValidationError,
};
use naga::{Module, Span, TypeInner, WithSpan};
use sonorama_core::Unusable;

/// What naga refuses: where, with the likeliest place first, and why.
pub(super) struct Refusal {
    places: Vec<Span>,
    message: String,
}

impl Refusal {
    /// That of a module which parses, and is not valid.
    pub fn invalid(error: &WithSpan<ValidationError>, module: &Module) -> Refusal {
        // Both the spans and the causes run from the outside in.
        let mut places = Vec::from_iter(error.spans().map(|(span, _)| *span));
        places.reverse();
        let causes = successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
        let root = causes.last().map(|cause| cause.to_string()).unwrap_or_default();
        let message = match error.as_inner() {
            ValidationError::Function { name, source, .. } => {
                format!("in `{name}`, {}", plainly(source, module).unwrap_or(root))
            }
            ValidationError::GlobalVariable {
                name,
                source: GlobalVariableError::MissingTypeFlags { .. },
                ..
            } => format!("`{name}` can hold only numbers, and arrays that have a length"),
            _ => root,
        };
        Refusal { places, message }
    }

    /// Whether it is found only after the end of `source`.
    pub fn is_beyond(&self, source: &str) -> bool {
        let first = self.places.first().and_then(|span| span.to_range());
        first.is_some_and(|span| span.start > source.len())
    }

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

/// The commonest mistakes, which naga words by the indices of types and expressions.
fn plainly(error: &FunctionError, module: &Module) -> Option<String> {
    let types = module.to_ctx();
    let name = |it: &TypeInner| types.type_resolution_to_string(&TypeResolution::Value(it.clone()));
    Some(match error {
        FunctionError::InvalidReturnType { expected_ty: Some(kind), .. } => {
            format!("every way out must return `{}`", types.type_to_string(*kind))
        }
        FunctionError::InvalidStoreTypes { .. } => {
            "a value is assigned to something of another type".into()
        }
        FunctionError::InvalidCall {
            function,
            error: CallError::ArgumentType { index, required, .. },
        } => {
            let (called, kind) = (&module.functions[*function], types.type_to_string(*required));
            format!("argument {} of `{}` must be `{kind}`", index + 1, called.name.as_ref()?)
        }
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { op, lhs_type, rhs_type, .. },
            ..
        } => format!("{op:?} cannot take `{}` and `{}`", name(lhs_type), name(rhs_type)),
        _ => return None,
    })
}
