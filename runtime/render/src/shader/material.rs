//! A material in the user's own WGSL.

use naga::Module;
use sonorama_core::{Load, Read, Unusable};
use sonorama_dsl::tree::{AnyColumn, Arguments};
use sonorama_dsl::{Asset, Name};
use sonorama_shaders::MATERIAL;

use super::check;
use super::columns::Columns;
use super::parameters::{Access, Parameters, Wired};
use super::refusal::{Refusal, place};
use super::source::Source;
use super::spelling::{self, Spelling};

const ENTRY: &str = "surface";
/// The bind group of the parameters and the columns.
const GROUP: u32 = 3;
/// The least that a renderer does with a material.
const TRIAL: &str =
    "@fragment fn fragment() { prepare_material(0u); _ = surface(Spot(), Surface()); }";

/// A user's `surface` function, which is known to compile.
pub(crate) struct Custom {
    parameters: Parameters,
    columns: Columns,
    directives: Vec<String>,
    /// The user's code and the generated code, as a joined program has them.
    body: String,
}

impl Custom {
    /// Checks a source against what every GPU can do.
    pub fn new(source: &str) -> Result<Custom, Unusable> {
        let source = check::read(source.trim_start_matches('\u{feff}'))?;
        let given =
            [(Parameters::VARIABLE, Parameters::STRUCT), (Columns::VARIABLE, Columns::STRUCT)];
        let given = given.into_iter().filter(|(_, kind)| source.has_struct(kind));
        let variables = given.clone().map(|(name, kind)| format!("var<private> {name}: {kind};"));
        let module = check::compile(&source, &(String::from_iter(variables) + MATERIAL))?;
        check_entry(&source, &module)?;
        let spelling = Spelling::new(&source, &Vec::from_iter(given.map(|(name, _)| name)), ENTRY);
        let parameters = Parameters::new(&module, &spelling)?;
        let columns = Columns::new(&module, &spelling)?;
        let (directives, [textures, reading]) =
            (source.directives(), columns.wire(&spelling, GROUP));
        let attempt = |access| {
            let Wired { code, preparation } = parameters.wire(&source, &spelling, GROUP, access);
            let body = format!(
                "{code}{textures}fn prepare_material(index: u32) {{\n{preparation}{reading}}}\n"
            );
            check::verify(&spelling::join(&directives, &[MATERIAL, TRIAL].concat(), &body))?;
            Ok::<_, Refusal>(body)
        };
        let body = attempt(Access::InPlace).or_else(|_| attempt(Access::Copied));
        Ok(Custom { body: body.map_err(|it| it.unplaced())?, parameters, columns, directives })
    }

    /// The bytes of its uniform: a multiple of 16, from 16 to 16,384.
    #[cfg(test)]
    pub fn size(&self) -> usize {
        self.parameters.size()
    }

    /// Its uniform, and what is wrong with the first parameter that had to be left zero.
    pub fn pack(&self, arguments: &Arguments) -> (Vec<u8>, Option<Unusable>) {
        self.parameters.pack(arguments)
    }

    /// How many members its `Instance` has.
    pub fn column_count(&self) -> usize {
        self.columns.members().len()
    }

    /// The column for each of those in order, and what is wrong with the first that has none.
    pub fn columns(&self, own: &[(Name, AnyColumn)]) -> (Vec<Option<AnyColumn>>, Option<Unusable>) {
        self.columns.find(own)
    }

    /// A whole program. `engine` holds [`MATERIAL`], and in its fragment stage it calls
    /// `prepare_material(index)` and then `surface(spot, usual)`.
    ///
    /// Group 3 has the uniform at binding 0, and then a `texture_2d<u32>` for each column.
    pub fn join(&self, engine: &str) -> String {
        spelling::join(&self.directives, engine, &self.body)
    }
}

impl Load for Custom {
    fn load(file: &Asset, read: Read) -> Result<Custom, Unusable> {
        Custom::new(&encoding_rs::UTF_8.decode(&read(file)?).0)
    }

    fn bytes(&self) -> usize {
        self.body.len()
    }
}

fn check_entry(source: &Source, module: &Module) -> Result<(), Unusable> {
    let remedy = "Write `fn surface(spot: Spot, usual: Surface) -> Surface { return usual; }`";
    let mut functions = module.functions.iter().map(|(_, function)| function);
    let Some(entry) = functions.find(|function| function.name.as_deref() == Some(ENTRY)) else {
        return Err(Unusable::new("has no function `surface`", remedy));
    };
    let name = |kind| module.types[kind].name.as_deref().unwrap_or_default();
    let takes = entry.arguments.iter().map(|argument| name(argument.ty));
    if takes.eq(["Spot", "Surface"])
        && entry.result.as_ref().is_some_and(|it| name(it.ty) == "Surface")
    {
        return Ok(());
    }
    let place = place(source.text, source.place_of(ENTRY));
    Err(Unusable::new(format!("has a `surface` of the wrong type{place}"), remedy))
}
