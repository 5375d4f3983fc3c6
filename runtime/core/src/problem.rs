//! Mistakes in a scene, which the program survives.

use std::fmt;

use foldhash::HashMap;
use sonorama_dsl::Path;
use sonorama_dsl::check::Fault;

/// A mistake in a scene: the node, the cause and the remedy. The program goes on without the
/// node, or with its last good values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    path: Path,
    cause: String,
    remedy: String,
}

impl Problem {
    /// The cause must not quote a value that varies, or each value would be a problem of its own.
    #[doc(hidden)]
    pub fn new(path: Path, cause: impl Into<String>, remedy: impl Into<String>) -> Problem {
        Problem { path, cause: cause.into(), remedy: remedy.into() }
    }

    #[doc(hidden)]
    pub fn bad_value(path: Path, node: &str, fault: Fault) -> Problem {
        let Fault { attribute, need } = fault;
        Problem::new(path, format!("{node} has a bad {attribute}"), format!("It must be {need}"))
    }

    /// The full name of the node, or of its group if it has none.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}. {}.", self.path, self.cause, self.remedy)
    }
}

/// The problems of a run, each once, in the order they were first met, in bounded memory.
#[derive(Default)]
pub struct Problems {
    list: Vec<Problem>,
    /// The paths listed so far, by cause and by the texts of their names.
    seen: HashMap<String, Vec<Path>>,
}

impl Problems {
    /// How many are listed for one cause under names that differ only in their numbers, so that
    /// one mistake in `("hit", n)` cannot crowd out the rest.
    const ALIKE: usize = 16;
    const LIMIT: usize = 1000;

    /// Lists a problem, unless it is listed already or there are too many.
    pub fn report(&mut self, problem: Problem) {
        if self.list.len() > Problems::LIMIT {
            return;
        }
        let texts = problem.path.names().iter().flat_map(|name| ["/", name.text()]);
        let alike = self.seen.entry([&*problem.cause].into_iter().chain(texts).collect());
        let alike = alike.or_default();
        if alike.len() == Problems::ALIKE || alike.contains(&problem.path) {
            return;
        }
        alike.push(problem.path.clone());
        self.list.push(match self.list.len() {
            Problems::LIMIT => {
                let cause = format!("there are more than {} problems", Problems::LIMIT);
                Problem::new(Path::default(), cause, "Mend those above to see the rest")
            }
            _ => problem,
        });
    }

    /// All that are listed. The list only ever grows at its end.
    pub fn list(&self) -> &[Problem] {
        &self.list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(name: impl Into<sonorama_dsl::Name>) -> Problem {
        Problem::new(Path::default().join(&name.into()), "it is wrong", "Put it right")
    }

    #[test]
    fn a_repeated_or_numbered_problem_leaves_room_for_others() {
        let mut problems = Problems::default();
        (0..5000).for_each(|n| problems.report(problem(("hit", n / 2))));
        problems.report(problem("wind"));
        assert_eq!(problems.list().len(), 17);
        assert_eq!(problems.list()[16].to_string(), "wind: it is wrong. Put it right.");
    }

    #[test]
    fn the_list_is_bounded_and_says_so() {
        let mut problems = Problems::default();
        (0..5000).for_each(|n| problems.report(problem(format!("hit {n}"))));
        assert_eq!(problems.list().len(), 1001);
        assert!(problems.list()[1000].cause().contains("more than 1000"));
    }
}
