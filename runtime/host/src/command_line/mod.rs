//! What [`Program::main`](crate::Program::main) does.

mod options;

use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};
use sonorama_dsl::{Time, vec2};
use sonorama_engine::{App, Engine};

use self::options::{HELP, Options};
use crate::export::Export;
use crate::program::Setup;
use crate::reel::Reel;
use crate::report::Report;
use crate::sim::offline::Offline;
use crate::{Error, Tape, live, say};

/// The length of a render that has no other.
const SECONDS: f64 = 10.0;

/// Does what the process's arguments ask, and returns its exit status.
pub(crate) fn main(app: &mut (dyn App + Send), setup: Setup) -> i32 {
    let options = match Options::parse(std::env::args_os().skip(1)) {
        Ok(options) => options,
        Err(mistake) => {
            say(format_args!("{mistake}. Try --help"));
            return 2;
        }
    };
    if options.help {
        let _ = write!(std::io::stdout(), "{}\n\n{HELP}", setup.title);
        return 0;
    }
    if options.devices {
        #[cfg(feature = "sound")]
        crate::devices().iter().for_each(|device| _ = writeln!(std::io::stdout(), "{device}"));
        return 0;
    }
    match run(app, setup, &options) {
        Ok(problems) => i32::from(options.strict && problems > 0),
        Err(error) => {
            say(error);
            1
        }
    }
}

/// Returns the number of problems.
fn run(app: &mut (dyn App + Send), mut setup: Setup, options: &Options) -> Result<usize, Error> {
    if let Some([width, height]) = options.size {
        setup.viewport.size = vec2(width as f32, height as f32);
        setup.is_size_chosen = true;
    }
    (setup.frame_rate, setup.device) = (options.fps, options.device.clone());
    let session = &mut setup.session;
    session.trace = options.trace;
    session.from = Time::from_seconds(options.from.unwrap_or(0.0));
    session.record = options.record.clone().or(options.resume.clone()).or(session.record.take());
    if let Some(file) = &options.replay {
        session.replay(Tape::load(file)?);
        if session.from > session.tape.end() {
            let cause = format!("it ends at {} s, before --from", session.tape.end());
            return Err(Error::file("replay", file, cause));
        }
    }
    if let Some(file) = options.resume.as_ref().filter(|file| file.exists()) {
        session.tape = Tape::load(file)?.0;
        session.tape.unquit();
        session.from = session.tape.end();
    }
    session.until = options.seconds.map(|seconds| session.from + seconds).or(session.until);

    if options.is_offline() {
        return run_offline(app, setup, options);
    }
    let outcome = live::run(app, setup)?;
    let live::Outcome { late, underruns, .. } = outcome;
    if options.trace && late + underruns > 0 {
        say(format_args!(
            "{late} commands reached the mixer late, and the device ran dry {underruns} times"
        ));
    }
    Ok(outcome.problems)
}

fn run_offline(app: &mut dyn App, setup: Setup, options: &Options) -> Result<usize, Error> {
    let from = setup.session.from;
    let end = setup.session.until.unwrap_or(from + SECONDS);
    let export = |file| Export::new(file, end.since(from), options.size);
    let export = options.render.as_deref().map(export).transpose()?;

    // It is drawn only on a terminal.
    let bar =
        if export.is_some() { ProgressBar::new(end.samples()) } else { ProgressBar::hidden() };
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
    bar.set_style(style.expect("the template is well formed"));
    let mut offline = Offline::new(app, setup);
    let mut report = Report::new(options.trace.then_some(from));
    let watch = &mut |engine: &Engine| {
        bar.set_position(engine.now().samples());
        report.catch_up(engine, |line| bar.suspend(|| say(line)));
    };

    let mut reel = Reel { offline: &mut offline, app, watch, end };
    reel.run_to(if export.is_some() { from } else { end }, &mut |_| Ok(()))?;
    let result = export.map_or(Ok(()), |export| export.run(&mut offline, app, watch));
    watch(&offline.engine);
    bar.finish_and_clear();
    result.map(|()| offline.engine.problems().len())
}
