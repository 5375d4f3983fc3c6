//! Euclidean rhythms.

/// Some hits, spread as evenly as they can be over a cycle of steps. Make one with [`euclid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Euclid {
    hits: u32,
    steps: u32,
    rotation: i32,
}

/// So many hits in so many steps, with the first on step 0.
///
/// ```
/// # use sonorama_dsl::euclid;
/// let played = |rhythm: sonorama_dsl::Euclid| (0..8).filter(|n| rhythm.hits(*n)).collect::<Vec<_>>();
/// assert_eq!(played(euclid(3, 8)), [0, 3, 6]);
/// assert_eq!(played(euclid(3, 8).rotate(2)), [0, 2, 5]);
/// assert!(played(euclid(0, 8)).is_empty() && played(euclid(3, 0)).is_empty());
/// ```
pub const fn euclid(hits: u32, steps: u32) -> Euclid {
    Euclid { hits, steps, rotation: 0 }
}

impl Euclid {
    /// Moves every hit this many steps later, round the cycle.
    pub const fn rotate(self, steps: i32) -> Euclid {
        Euclid { rotation: steps, ..self }
    }

    /// Whether this step, counted through all cycles, is a hit. With no steps, none is.
    pub fn hits(self, step: u64) -> bool {
        let along = (i128::from(step) - i128::from(self.rotation)) * i128::from(self.hits);
        along.checked_rem_euclid(self.steps.into()).is_some_and(|left| left < self.hits.into())
    }
}
