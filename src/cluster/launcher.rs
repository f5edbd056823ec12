//! Noticing `mpirun` or `srun`, without an MPI library.

/// How many ranks were started together with this one, if there are several.
pub fn launched_ranks() -> Option<usize> {
    ranks_in(|name| std::env::var(name).ok())
}

fn ranks_in(variable: impl Fn(&str) -> Option<String>) -> Option<usize> {
    if variable("CELLWRIGHT_ALONE").is_some_and(|value| !value.is_empty()) {
        return None;
    }
    // PMIx does not put the size in the environment, but Slurm does.
    let under_pmix = || variable("PMIX_RANK").and(variable("SLURM_STEP_NUM_TASKS"));
    let size =
        variable("OMPI_COMM_WORLD_SIZE").or_else(|| variable("PMI_SIZE")).or_else(under_pmix);
    size?.parse().ok().filter(|&ranks| ranks > 1)
}

#[test]
fn each_launcher_is_noticed() {
    for (environment, ranks) in [
        ("OMPI_COMM_WORLD_SIZE=4", Some(4)),
        ("PMI_SIZE=2", Some(2)),
        ("PMIX_RANK=0 SLURM_STEP_NUM_TASKS=8", Some(8)),
        ("SLURM_STEP_NUM_TASKS=8", None),
        ("OMPI_COMM_WORLD_SIZE=1", None),
        ("PMI_SIZE=2 CELLWRIGHT_ALONE=1", None),
    ] {
        let variable = |name: &str| {
            environment.split(' ').find_map(|pair| Some(pair.strip_prefix(name)?[1..].to_owned()))
        };
        assert_eq!(ranks_in(variable), ranks, "{environment}");
    }
}
