//! The bus family, and the finding of a bus by its name.

use foldhash::{HashMap, HashSet};
use sonorama_core::{Action, BusId, BusState, Family, Id, Problem, Problems, Scope, Table};
use sonorama_dsl::tree::Effects;
use sonorama_dsl::{Bus, Name, Path};

use crate::outputs::Outputs;

#[derive(Default)]
pub(super) struct Buses {
    named: Table<Bus, Path>,
    news: News,
    /// In order of id.
    listed: Vec<(BusId, Path, Id)>,
    /// For each name, the newest bus that has it in each group.
    by_name: HashMap<Name, HashMap<Vec<Name>, BusId>>,
    issued: u64,
}

#[derive(Default)]
struct News {
    values: bool,
    names: bool,
}

fn is_master(name: &Name) -> bool {
    *name == Name::from("master")
}

impl Buses {
    pub fn visit(&mut self, scope: &Scope, buses: &[Bus], problems: &mut Problems) {
        self.named.reconcile(scope, buses, &mut Visit { scope, news: &mut self.news }, problems);
    }

    /// Sends them all if any has changed, and says whether any has come or gone.
    pub fn finish(&mut self, out: &mut Outputs, problems: &mut Problems) -> bool {
        let News { values, names } = std::mem::take(&mut self.news);
        if names {
            self.list();
        }
        if values || names {
            let unnamed = self.listed.first().is_none_or(|(id, ..)| *id != BusId::MASTER);
            let master = BusState { id: BusId::MASTER, effects: Effects::NONE, ducked_by: None };
            let named = self.listed.iter().filter_map(|(id, path, key)| {
                let (Bus { effects, ducked_by, .. }, _) = self.named.get(*key)?;
                let ducked_by = ducked_by.as_ref().and_then(|by| self.find(path, by, problems));
                Some(BusState { id: *id, effects: *effects, ducked_by })
            });
            out.command(Action::Buses(
                unnamed.then_some(master).into_iter().chain(named).collect(),
            ));
        }
        names
    }

    /// Gives ids to the new ones, in an order that is not the scene's.
    fn list(&mut self) {
        self.listed.retain(|(.., key)| self.named.get(*key).is_some());
        let old: HashSet<Id> = self.listed.iter().map(|(.., key)| *key).collect();
        let mut new: Vec<_> = self.named.iter().filter(|(key, ..)| !old.contains(key)).collect();
        new.sort_by_key(|(.., path)| *path);
        for (key, bus, path) in new {
            if path.around().is_empty() && is_master(&bus.name) {
                self.listed.insert(0, (BusId::MASTER, path.clone(), key));
            } else {
                self.issued += 1;
                self.listed.push((BusId(self.issued), path.clone(), key));
            }
        }
        self.by_name.clear();
        for (id, path, _) in &self.listed {
            if let Some((name, around)) = path.names().split_last() {
                self.by_name.entry(name.clone()).or_default().insert(around.to_vec(), *id);
            }
        }
    }

    /// The bus of this name that is nearest to the node at `path`. It is a problem if there is none.
    pub fn find(&self, path: &Path, name: &Name, problems: &mut Problems) -> Option<BusId> {
        let mut groups = (0..=path.around().len()).rev().map(|depth| &path.around()[..depth]);
        let nearest =
            self.by_name.get(name).and_then(|all| groups.find_map(|it| all.get(it).copied()));
        let found = nearest.or(is_master(name).then_some(BusId::MASTER));
        if found.is_none() {
            let remedy = "Put a `bus` of that name in its group, or in one around that";
            problems.report(Problem::new(
                path.clone(),
                format!("there is no bus `{name}`"),
                remedy,
            ));
        }
        found
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && self.listed.is_empty()
    }
}

struct Visit<'a> {
    scope: &'a Scope,
    news: &'a mut News,
}

impl Family<Bus> for Visit<'_> {
    type Held = Path;

    fn arrive(&mut self, _: Id, _: usize, bus: &Bus) -> Path {
        self.news.names = true;
        self.scope.path.join(&bus.name)
    }

    fn stay(&mut self, _: Id, _: usize, _: &mut Path, last: &Bus, bus: &Bus) {
        self.news.values |= last != bus;
    }

    fn go(&mut self, _: Id, _: Path, _: Bus) {
        self.news.names = true;
    }
}
