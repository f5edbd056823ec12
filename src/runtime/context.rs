//! What the boards of one piece of work share.

use super::device::{Adapter, AdapterKind, Gpu, block_on, find_adapters, new_instance};
use super::threads::{Pool, thread_limit};
use super::{lock, memory};
use crate::error::{Cause, Error, Result};
use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::Hash;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock};

/// A sweep may go through thousands of rules, and never comes back to one.
const MAX_COMPILED_RULES: usize = 64;

/// The GPU device, the thread pools, the compiled rules and the folders of rule files.
///
/// Each is set up when it is first needed, and clones share them all. So a program that makes many boards
/// gives them one context, and pays for those once.
///
/// ```
/// use cellwright::{Context, Options, Pattern, Simulation};
///
/// let options = Options::new().context(&Context::new());
/// for name in ["acorn", "glider"] {
///     Simulation::from_pattern(&Pattern::named(name)?, &options)?.advance(100)?;
/// }
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Context {
    shared: Arc<Shared>,
    /// A device that a front has opened to draw with. It is used in place of any other.
    given_gpu: Option<Arc<Gpu>>,
    /// Which of several equal GPUs to open. It wraps around if there are fewer.
    gpu_number: usize,
    /// The threads for a board whose options name no number, if that is not one for each core.
    threads: Option<NonZero<usize>>,
    /// The bytes for a quadtree whose options name no cap, if that is not half of the free memory.
    quadtree_bytes: Option<u64>,
    /// Keeps `auto` on the CPU, unless an adapter is named.
    pub(crate) avoids_the_gpu: bool,
}

#[derive(Default)]
struct Shared {
    /// The outcome of opening a device, for each way in which one was asked for.
    gpus: Mutex<HashMap<GpuRequest, Result<Arc<Gpu>>>>,
    /// A pool for each number of threads.
    pools: Mutex<HashMap<usize, Pool>>,
    /// One [`Table`] for each type of key and of compiled value.
    compiled: Mutex<HashMap<TypeId, Box<dyn Any + Send>>>,
    rule_folders: Mutex<Vec<PathBuf>>,
    /// The name and the text of each rule that was given without a folder, as by a paste.
    given_rules: Mutex<Vec<(String, String)>>,
}

/// The name of an adapter, if there is one, and whether a software adapter will do.
type GpuRequest = (Option<String>, bool);

type Table<Key, Value> = HashMap<Key, Arc<OnceLock<Arc<Value>>>>;

impl Context {
    /// A context that has set up nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The context whose folders of rules count everywhere, even in calls that take no context.
    pub(crate) fn of_the_process() -> &'static Self {
        static CONTEXT: LazyLock<Context> = LazyLock::new(Context::new);
        &CONTEXT
    }

    /// Looks for rule files in a folder too: in [`find_rule`](Self::find_rule), and when a simulation in this
    /// context opens a file that names a rule.
    pub fn add_rule_folder(&self, folder: impl Into<PathBuf>) {
        lock(&self.shared.rule_folders).push(folder.into());
    }

    pub(crate) fn rule_folders(&self) -> Vec<PathBuf> {
        let mut folders = lock(&self.shared.rule_folders).clone();
        folders.extend(lock(&Self::of_the_process().shared.rule_folders).iter().cloned());
        folders
    }

    /// Lets later patterns name a rule that has no file of its own.
    #[cfg(feature = "app")]
    pub(crate) fn give_rule(&self, name: String, text: String) {
        let mut rules = lock(&self.shared.given_rules);
        rules.retain(|(given, _)| *given != name);
        rules.push((name, text));
    }

    pub(crate) fn given_rules(&self) -> MutexGuard<'_, Vec<(String, String)>> {
        lock(&self.shared.given_rules)
    }

    /// Fails if so many bytes are not free, within the limits of the process. The system may grant memory that
    /// it cannot supply, and end the process later. `purpose`, such as "the array", goes into the message.
    pub fn require_memory(&self, bytes: u128, purpose: &str) -> Result<()> {
        memory::require(bytes, purpose)
    }

    #[cfg(any(feature = "cli", feature = "app", feature = "test-hooks"))]
    pub(crate) fn with_gpu(self, gpu: Arc<Gpu>) -> Self {
        Self { given_gpu: Some(gpu), ..self }
    }

    /// The context of one among several processes on a machine, with a GPU and cores of its own.
    #[cfg(feature = "mpi")]
    pub(crate) fn for_process(self, number: usize, threads: Option<NonZero<usize>>) -> Self {
        Self { gpu_number: number, threads, ..self }
    }

    /// The context of one among several boards that run side by side, on one core each. They share
    /// the memory that a single quadtree would get, which is `asked_bytes` if that is given.
    pub(crate) fn for_parallel_board(self, workers: usize, asked_bytes: Option<u64>) -> Self {
        let quadtree_bytes = Some(self.quadtree_budget(asked_bytes) / workers as u64);
        Self { threads: NonZero::new(1), quadtree_bytes, avoids_the_gpu: true, ..self }
    }

    /// The most bytes that a quadtree may take.
    pub(crate) fn quadtree_budget(&self, asked: Option<u64>) -> u64 {
        asked.or(self.quadtree_bytes).unwrap_or_else(|| memory::available() / 2)
    }

    /// The most threads that a board may use.
    pub(crate) fn thread_limit(&self, asked: Option<NonZero<usize>>) -> usize {
        thread_limit(asked.or(self.threads))
    }

    pub(crate) fn pool(&self, threads: usize) -> Result<Pool> {
        if super::IN_A_BROWSER {
            return Ok(Pool::CALLER);
        } else if let Some(own) = Pool::of_the_caller().filter(|_| threads == 1) {
            return Ok(own);
        }
        let mut pools = lock(&self.shared.pools);
        let pool = pools.get(&threads).cloned().map_or_else(|| Pool::new(threads), Ok)?;
        pools.insert(threads, pool.clone());
        Ok(pool)
    }

    /// What `compile` makes. It is called once for each key, even if several threads ask at once.
    pub(crate) fn compiled<Key, Value>(
        &self,
        key: Key,
        compile: impl FnOnce() -> Value,
    ) -> Arc<Value>
    where
        Key: Eq + Hash + Send + 'static,
        Value: Send + Sync + 'static,
    {
        let slot = {
            let mut tables = lock(&self.shared.compiled);
            let table = tables.entry(TypeId::of::<Table<Key, Value>>());
            let table = table.or_insert_with(|| Box::new(Table::<Key, Value>::new()));
            let table: &mut Table<Key, Value> =
                table.downcast_mut().expect("each table is kept under its own type");
            if table.len() >= MAX_COMPILED_RULES && !table.contains_key(&key) {
                table.clear();
            }
            Arc::clone(table.entry(key).or_default())
        };
        Arc::clone(slot.get_or_init(|| compile().into()))
    }

    /// Whether a device was given, or an attempt has been made to open one.
    pub(crate) fn has_looked_for_a_gpu(&self) -> bool {
        self.given_gpu.is_some() || !lock(&self.shared.gpus).is_empty()
    }

    /// The device of the best adapter that has this name. One that has been lost, or that failed to
    /// open, is tried again. The lack of an adapter is remembered.
    pub(crate) fn gpu(&self, name: Option<&str>, accepts_software: bool) -> Result<Arc<Gpu>> {
        let accept = |adapter: &Adapter| {
            if adapter.kind == AdapterKind::Software && !accepts_software {
                let message = format_args!("{} is a software adapter", adapter.name);
                return Err(Error::new(Cause::NoAdapter, message));
            }
            Ok(())
        };
        if let Some(gpu) = &self.given_gpu {
            return accept(gpu.adapter()).map(|()| Arc::clone(gpu));
        }
        if super::IN_A_BROWSER {
            return Err(Error::new(Cause::NoAdapter, "the gpu engine needs WebGPU"));
        }
        let open = || {
            refuse_after_a_fork()?;
            let adapters = block_on(find_adapters(&new_instance(None), name, None))?;
            let adapter = &adapters[self.gpu_number % adapters.len()];
            accept(&Adapter::describe(adapter))?;
            Gpu::open(adapter)
        };
        let mut gpus = lock(&self.shared.gpus);
        gpus.retain(|_, opened| match opened {
            Ok(gpu) => !gpu.is_lost(),
            Err(error) => error.caused_by() != Cause::GpuFailure,
        });
        gpus.entry((name.map(str::to_owned), accepts_software)).or_insert_with(open).clone()
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

/// A graphics driver has threads, which a forked process lacks, so it would wait for them for ever.
fn refuse_after_a_fork() -> Result<()> {
    static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
    if *FIRST_PROCESS.get_or_init(std::process::id) != std::process::id() {
        let message = "a forked process cannot use a GPU once its parent has looked for one";
        return Err(Error::new(Cause::NoAdapter, message));
    }
    Ok(())
}

#[test]
fn clones_share_their_threads_and_compile_once_for_each_key() {
    let (one, stranger) = (Context::default(), Context::default());
    let other = one.clone().for_parallel_board(2, Some(1000));
    let thread =
        |context: &Context| context.pool(1).unwrap().install(|| std::thread::current().id());
    assert!(thread(&one) == thread(&other) && thread(&one) != thread(&stranger));

    assert_eq!(*one.compiled("a", || 1), 1);
    assert_eq!([other.compiled("a", || 2), other.compiled("b", || 3)].map(|value| *value), [1, 3]);
    assert_eq!(*stranger.compiled("a", || 4), 4);
    assert_eq!((other.quadtree_budget(None), other.thread_limit(None)), (500, 1));
}
