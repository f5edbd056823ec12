//! What a web page has in place of threads, files and an operating system.
//!
//! A page has one thread, which must never wait. A board therefore runs as a *task* of the page's event
//! loop. With JavaScript Promise Integration (JSPI), the browser can *suspend* a task in the middle of a
//! call, keep its stack, and resume it later. Code that waits for the GPU, or works for long, thus runs
//! unchanged. In a browser without JSPI a task can pause only at an `await`, and must not use the GPU.

use js_sys::{Function, Promise};
use std::alloc::System;
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use wasm_bindgen::JsValue;
use web_time::{Duration, Instant};

/// Long work lets the page have a turn after this time.
const LONGEST_TURN: Duration = Duration::from_millis(25);
/// All boards of a page share this memory. WebAssembly can address twice as much, which leaves room for
/// the gaps between allocations.
const MEMORY_BYTES: usize = 2 << 30;

/// WebAssembly's memory never shrinks, so only the allocator knows how much of it is in use.
#[cfg_attr(any(feature = "web", feature = "viewer"), global_allocator)]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

thread_local! {
    /// When the running task last got the thread. It is `None` unless that task can be suspended.
    static TURN_BEGAN_AT: Cell<Option<Instant>> = const { Cell::new(None) };
    static DOWNLOADS: RefCell<Vec<(PathBuf, Vec<u8>)>> = const { RefCell::new(Vec::new()) };
    /// A message on this channel arrives as soon as the page has had a turn.
    static CHANNEL: web_sys::MessageChannel = web_sys::MessageChannel::new().expect("every browser has channels");
}

pub fn free_memory() -> u64 {
    MEMORY_BYTES.saturating_sub(ALLOCATOR.allocated()) as u64
}

/// Keeps a file that has been saved, until the front hands it to the browser.
pub fn offer_download(name: PathBuf, content: Vec<u8>) {
    DOWNLOADS.with_borrow_mut(|downloads| downloads.push((name, content)));
}

#[cfg_attr(not(feature = "web"), allow(dead_code))]
pub fn take_downloads() -> Vec<(PathBuf, Vec<u8>)> {
    DOWNLOADS.take()
}

/// Starts a task that can be suspended. Only a function that is exported with `jspi` may call this.
#[cfg_attr(not(feature = "web"), allow(dead_code))]
pub fn spawn_suspendable(task: impl Future<Output = ()> + 'static) {
    let mut task = Box::pin(task);
    js_sys::futures::spawn_local(poll_fn(move |context| {
        TURN_BEGAN_AT.set(Some(Instant::now()));
        let polled = task.as_mut().poll(context);
        TURN_BEGAN_AT.set(None);
        polled
    }));
}

/// Calls `resume` once the delay has passed and the page has had a turn.
pub fn call_after(delay: Duration, resume: &Function) {
    // A timer waits for at least 4 ms, which a board that runs flat out cannot spare.
    if delay.is_zero() {
        let once = web_sys::AddEventListenerOptions::new();
        once.set_once(true);
        CHANNEL.with(|channel| {
            let port = channel.port1();
            _ = port.add_event_listener_with_callback_and_add_event_listener_options(
                "message", resume, &once,
            );
            port.start();
            _ = channel.port2().post_message(&JsValue::NULL);
        });
    } else if let Some(window) = web_sys::window() {
        let milliseconds = (delay.as_secs_f64() * 1000.0).ceil() as i32;
        _ = window.set_timeout_with_callback_and_timeout_and_arguments_0(resume, milliseconds);
    }
}

pub(super) fn yield_if_due() {
    if TURN_BEGAN_AT.get().is_some_and(|began_at| began_at.elapsed() >= LONGEST_TURN) {
        suspend_until(&Promise::new(&mut |resume, _| call_after(Duration::ZERO, &resume)));
    }
}

fn suspend_until(promise: &Promise) {
    TURN_BEGAN_AT.set(None);
    #[expect(deprecated, reason = "wasm-bindgen marks JSPI as experimental in this way")]
    let _never_rejected = js_sys::futures::jspi_block_on_promise(promise);
    TURN_BEGAN_AT.set(Some(Instant::now()));
}

struct Resume(Function);

impl Wake for Resume {
    fn wake(self: Arc<Self>) {
        _ = self.0.call0(&JsValue::NULL);
    }
}

/// Suspends the running task until a future of the GPU layer is done.
pub fn block_on<F: Future>(future: F) -> F::Output {
    let mut future = pin!(future);
    loop {
        let mut waker = Waker::noop().clone();
        let woken = Promise::new(&mut |resume, _| waker = Arc::new(Resume(resume)).into());
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => suspend_until(&woken),
        }
    }
}
