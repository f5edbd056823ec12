//! Questions about patterns and soups: when they settle, what they are, and what they leave.
//!
//! A board has *settled* once it repeats, or on the plane once it does so apart from escaping
//! spaceships (`stability`). An *object* is a still life, an oscillator or a spaceship, and its
//! *apgcode* is the community's name for its cells (`objects`). `identify` says what a whole
//! pattern is, and a *census* counts the objects on a board. A *search* adds up the censuses of many soups, or of a list. A *sweep* runs a soup for each of many
//! rules, densities and seeds, and `boards` spreads such boards over the cores.

mod behaviour;
mod boards;
mod census;
mod explosion;
mod growth;
mod growth_codes;
mod identify;
mod journey;
mod nonlinear;
mod objects;
mod recurrence;
mod seams;
mod search;
mod settling;
mod stability;
mod sweep;

pub use behaviour::Behaviour;
pub use boards::Shard;
pub use census::Census;
#[cfg(any(feature = "cli", feature = "app"))]
pub use census::Codes;
pub use growth::{GrowthKind, LinearGrowth};
pub use nonlinear::{NonlinearGrowth, NonlinearKind};
pub use objects::{Facts, Object, ObjectKind, common_name};
pub use search::{
    CollisionLimits, Collisions, Entry, Fates, Filter, Findings, Identified, Lifespan, List,
    ListSearch, RuleVerdict, Search,
};
pub use stability::Stability;
pub use sweep::{Sweep, Trial};
#[cfg(feature = "cli")]
pub use {search::SAMPLES, stability::Verdict, stability::Watch, sweep::TrialLog};
