//! A hand-written fundsp graph, as a step of a signal.

use std::cell::RefCell;
use std::sync::Arc;

use fundsp::prelude64::{An, AttoHash, AudioUnit, Shared, Var, shared, var};
use sonorama_dsl::Signal;
use sonorama_dsl::tree::op::{Graph, Op};

use super::unit::Run;
use super::{RATE, tame};

type Maker = Box<dyn Fn(&Parameters) -> Box<dyn AudioUnit> + Send + Sync>;

/// A signal from a fundsp graph that has no inputs, and one output or two, which are averaged. Give
/// each of its parameters a value with [`Signal::parameter`].
///
/// `build` is called when the signal starts. `name` stands for the graph's structure: change it
/// when `build` would make another. The graph must not allocate or panic as it plays.
pub fn graph<Unit: AudioUnit + 'static>(
    name: &str,
    build: impl Fn(&Parameters) -> Unit + Send + Sync + 'static,
) -> Signal {
    let maker: Maker = Box::new(move |parameters| Box::new(build(parameters)));
    let graph =
        Graph { name: name.to_owned(), parameters: Vec::new(), maker: Some(Arc::new(maker)) };
    Signal::of(Op::Graph(graph), [])
}

/// The named values that a [`graph`] is given.
pub struct Parameters {
    names: Vec<String>,
    values: Vec<Shared>,
    pitch: Shared,
    asked: RefCell<Vec<String>>,
}

impl Parameters {
    /// A node that follows this parameter. One that has been given no value is a problem.
    pub fn get(&self, name: &str) -> An<Var> {
        self.asked.borrow_mut().push(name.to_owned());
        let place = self.names.iter().rposition(|given| given == name);
        var(place.map_or(&self.pitch, |place| &self.values[place]))
    }

    /// A node that follows the sound's pitch, with its Doppler shift. Multiply frequencies by it.
    pub fn pitch(&self) -> An<Var> {
        var(&self.pitch)
    }
}

/// Its clones share their parameters, which is harmless since each sets them for every sample.
#[derive(Clone)]
pub(super) struct Built {
    unit: Box<dyn AudioUnit>,
    values: Vec<Shared>,
    pitch: Shared,
}

impl Built {
    /// The error is a cause and a remedy.
    pub fn new(
        Graph { name, parameters: names, maker }: &Graph,
        seed: u64,
    ) -> Result<Built, (String, String)> {
        let refuse = |cause: &str, remedy: &str| {
            Err((format!("its graph {name:?} {cause}"), remedy.to_owned()))
        };
        let Some(maker) = maker.as_ref().and_then(|maker| maker.downcast_ref::<Maker>()) else {
            return refuse("has no code, which serde does not keep", "Make it again with `graph`");
        };
        let values = names.iter().map(|_| shared(0.0)).collect();
        let given = Parameters {
            names: names.clone(),
            values,
            pitch: shared(1.0),
            asked: RefCell::default(),
        };
        let mut unit = maker(&given);
        let Parameters { values, pitch, asked, .. } = given;
        let asked = asked.into_inner();
        if let Some(lacking) = asked.iter().find(|name| !names.contains(name)) {
            return refuse(
                &format!("has no value for {lacking:?}"),
                "Give it one with `parameter`",
            );
        }
        if let Some(spare) = names.iter().find(|name| !asked.contains(name)) {
            return refuse(&format!("has no parameter {spare:?}"), "Check the spelling");
        }
        if unit.inputs() > 0 || !(1..=2).contains(&unit.outputs()) {
            return refuse("has inputs, or not one or two outputs", "Take inputs as parameters");
        }
        unit.set_sample_rate(RATE);
        unit.ping(false, AttoHash::new(seed));
        unit.allocate();
        Ok(Built { unit, values, pitch })
    }

    pub fn run(&mut self, Run { out, others, pitch, .. }: Run) {
        self.pitch.set(pitch as f32);
        for (n, out) in out.iter_mut().enumerate() {
            let inputs = [*out].into_iter().chain(others.iter().map(|row| row[n]));
            self.values.iter().zip(inputs).for_each(|(value, input)| value.set(tame(input) as f32));
            *out = self.unit.get_mono().into();
        }
    }
}
