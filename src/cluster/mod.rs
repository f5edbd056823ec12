//! Several processes as one, through MPI.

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
