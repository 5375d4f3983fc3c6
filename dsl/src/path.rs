//! A node's full name: its own, after those of the groups around it.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::rng::scramble;
use crate::{Name, Time};

/// The names from the top of the scene down to a node, printed as `car:3/engine`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Path(Arc<[Name]>);

impl Path {
    /// The names, outermost first. The scene itself has none.
    pub fn names(&self) -> &[Name] {
        &self.0
    }

    /// The path of the node `name` in the group at this path.
    pub fn join(&self, name: &Name) -> Path {
        Path(self.0.iter().chain([name]).cloned().collect())
    }

    /// The names of the groups around the node.
    #[doc(hidden)]
    pub fn around(&self) -> &[Name] {
        self.0.split_last().map_or(&[], |(_, around)| around)
    }

    /// The path of the node `name` in the same group as this one.
    #[doc(hidden)]
    pub fn beside(&self, name: &Name) -> Path {
        Path(self.around().iter().chain([name]).cloned().collect())
    }

    /// Whether the names of `pattern` follow one another somewhere in this path.
    ///
    /// A name with no numbers stands for any, so `car`, `car:3`, `engine` and `car/engine` all
    /// match `car:3/engine`.
    pub fn matches(&self, pattern: &str) -> bool {
        let wanted: Vec<&str> = pattern.split('/').collect();
        let printed = self.to_string();
        let held: Vec<&str> = printed.split('/').collect();
        let fits = |(held, wanted): (&&str, &&str)| {
            held.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
        };
        held.windows(wanted.len()).any(|run| run.iter().zip(&wanted).all(fits))
    }

    /// A seed for the randomness of the node that arrived here at `time`, the same in every run.
    #[doc(hidden)]
    pub fn seed(&self, time: Time) -> u64 {
        let words = self.0.iter().flat_map(|name| {
            let numbers = name.numbers().map(|number| number as u64);
            name.text().bytes().map(u64::from).chain(numbers).chain([u64::MAX])
        });
        words.fold(scramble(time.samples()), |seed, word| scramble(seed ^ word))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some((first, rest)) = self.0.split_first() else { return f.write_str("scene") };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|name| write!(f, "/{name}"))
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{self}`")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn engine(seat: u32) -> Path {
        Path::default().join(&("car", seat).into()).join(&"engine".into())
    }

    #[test]
    fn a_pattern_matches_whole_names() {
        for pattern in ["car", "car:31", "engine", "car/engine", "car:31/engine"] {
            assert!(engine(31).matches(pattern), "{pattern}");
        }
        for pattern in ["ca", "car:3", "eng", "engine/car", "car/engine/valve"] {
            assert!(!engine(31).matches(pattern), "{pattern}");
        }
    }

    #[test]
    fn the_seed_follows_the_path_and_the_time() {
        assert_eq!(engine(1).seed(Time::ZERO), engine(1).seed(Time::ZERO));
        assert_ne!(engine(1).seed(Time::ZERO), engine(2).seed(Time::ZERO));
        assert_ne!(engine(1).seed(Time::ZERO), engine(1).seed(Time::from_samples(1)));
    }
}
