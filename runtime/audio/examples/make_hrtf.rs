//! Writes the table of the built-in HRTF from a SOFA file. `scripts/make-hrtf` runs it.

use std::error::Error;
use std::{env, fs};

use sonorama_audio::Hrtf;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [sofa, table] = &arguments[..] else {
        return Err("usage: make_hrtf SOFA TABLE".into());
    };
    let hrtf = Hrtf::from_sofa(&fs::read(sofa)?).map_err(|why| format!("{sofa} {}", why.cause))?;
    Ok(fs::write(table, hrtf.table())?)
}
