//! Several processes working as one, through MPI.
//!
//! Each process is a *rank*. The ranks either hold one large board between them, or share out the
//! many boards of some [`Work`]. Without the `mpi` feature, `absent.rs` stands in and refuses to
//! join.

#[cfg(not(feature = "mpi"))]
mod absent;
mod launcher;
#[cfg(feature = "mpi")]
mod mpi;
mod work;

#[cfg(not(feature = "mpi"))]
pub use absent::Cluster;
pub use launcher::launched_ranks;
#[cfg(feature = "mpi")]
pub use mpi::Cluster;
pub use work::{Share, Work};
