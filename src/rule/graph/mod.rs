//! Rules of the 3x3 block in which any state of any neighbour may matter. Engines run them from a
//! decision [`Graph`].

mod as_tests;
mod base;
mod constructor;
mod decision;
mod hutton;
mod investigator;
mod pulses;
mod super_rule;

pub use as_tests::as_tests;
pub use base::Base;
pub use constructor::Constructor;
pub use decision::{Graph, MAX_EDGES, Offset, Reader, WALK_AGAIN, too_many_edges};

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

/// What a graph is made from.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A rule file's graph. Each of its declared symmetries lists where the graph's cells go.
    File {
        graph: Arc<Graph>,
        symmetries: Vec<Vec<Offset>>,
    },
    Super(Base),
    Investigator(Base),
    Constructor(Constructor),
}

/// A graph takes milliseconds to build, and many rules are parsed that never run. So it is built at its
/// first use.
#[derive(Debug)]
pub struct GraphRule {
    source: Source,
    graph: OnceLock<Arc<Graph>>,
}

impl GraphRule {
    pub fn new(source: Source) -> Arc<Self> {
        Arc::new(Self { source, graph: OnceLock::new() })
    }

    pub fn graph(&self) -> &Arc<Graph> {
        self.graph.get_or_init(|| {
            let built = match &self.source {
                Source::File { graph, .. } => return Arc::clone(graph),
                Source::Super(base) => super_rule::graph(base),
                Source::Investigator(base) => investigator::graph(base),
                Source::Constructor(rule) => rule.graph(),
            };
            built.expect("a built-in rule's graph is far below the limit").into()
        })
    }

    /// Whether the rule is known to stay the same when each cell goes where `to` sends it. A rule file may
    /// have symmetries that it does not declare, and those are not found.
    pub fn is_symmetric(&self, to: impl Fn(i64, i64) -> Offset) -> bool {
        let moved = |cells: &[Offset]| cells.iter().map(|&(x, y)| to(x, y)).collect::<Vec<_>>();
        match &self.source {
            Source::File { graph, symmetries } => symmetries.contains(&moved(&graph.cells)),
            Source::Super(base) | Source::Investigator(base) => base.is_symmetric(to),
            Source::Constructor(_) => moved(&constructor::CELLS) == constructor::CELLS,
        }
    }
}

impl PartialEq for GraphRule {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for GraphRule {}

impl Hash for GraphRule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.source.hash(hasher);
    }
}
