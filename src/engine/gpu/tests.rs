//! The engine as a browser must drive it: by polls that never wait.

use super::async_engine::AsyncGpuEngine;
use crate::engine::cpu::CpuEngine;
use crate::engine::{CellSource, Cells, Edit, Queries, Tuning, advance_fully, far_future};
use crate::pattern::soup::{Choice, PlacedSoup};
use crate::pattern::tile::{SIDE, Tile, band_from};
use crate::runtime::Context;
use crate::runtime::device::{Fault, Gpu};
use crate::space::{Field, Join, Rect};
use crate::{ErrorKind, Rule};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Poll, Waker};

const FIELD: Field = Field { rect: Rect::new(-150, -70, 300, 140), join: Join::TORUS };
const SOUP: PlacedSoup =
    PlacedSoup { rect: FIELD.rect, keys: [1, 2, 3, 4], choice: Choice::Below(u32::MAX / 2) };

fn poll_once<F: Future>(future: Pin<&mut F>) -> Poll<F::Output> {
    future.poll(&mut std::task::Context::from_waker(Waker::noop()))
}

/// Plays an event loop. The future's result comes with the number of times that it was pending.
fn count_polls<T>(gpu: &Gpu, future: impl Future<Output = T>) -> (T, usize) {
    let (mut future, mut pending) = (pin!(future), 0);
    loop {
        match poll_once(future.as_mut()) {
            Poll::Ready(output) => return (output, pending),
            Poll::Pending => pending += 1,
        }
        std::thread::yield_now();
        gpu.poll();
    }
}

fn drive<T>(gpu: &Gpu, future: impl Future<Output = T>) -> T {
    count_polls(gpu, future).0
}

/// The same soup on both engines.
fn engines(gpu: &Arc<Gpu>, rule: &str) -> (AsyncGpuEngine, CpuEngine) {
    let (rule, tuning) = (rule.parse::<Rule>().unwrap(), Tuning::default());
    let transition = || Arc::clone(rule.transition());
    let mut engine =
        drive(gpu, AsyncGpuEngine::new(Arc::clone(gpu), transition(), FIELD, tuning)).unwrap();
    let mut cpu =
        CpuEngine::new(&Context::default(), transition(), FIELD, true, None, tuning).unwrap();
    drive(gpu, engine.overwrite(Some(&SOUP))).unwrap();
    cpu.fill_soup(&SOUP).unwrap();
    (engine, cpu)
}

fn block_at(x: i64) -> Vec<Tile> {
    band_from(Rect::new(x, 3, 5, SIDE as u64 / 2), 1, |_, _, _| u64::MAX).collect()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn polls_that_never_wait_step_count_and_read_a_board() {
    let gpu = Gpu::for_a_test();
    for rule in ["Life", "Bosco"] {
        let (mut engine, mut cpu) = engines(&gpu, rule);
        let (done, pending) = count_polls(&gpu, engine.advance(0, 51, far_future()));
        assert!(done.unwrap() == 51 && pending > 0);
        advance_fully(&mut cpu, 0, 51).unwrap();

        let (population, pending) = count_polls(&gpu, engine.population());
        assert!(population.unwrap() == cpu.population().unwrap() && pending > 0);

        let (mut got, mut wanted) = (Vec::new(), Vec::new());
        let keep = |tiles: &mut Vec<Tile>, band: &[Tile]| {
            tiles.extend_from_slice(band);
            Ok(())
        };
        drive(&gpu, engine.read(FIELD.rect, &mut |band| keep(&mut got, band))).unwrap();
        cpu.read(FIELD.rect, &mut |band| keep(&mut wanted, band)).unwrap();
        assert!(got == wanted && !got.is_empty(), "{rule}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn an_edit_awaits_the_gpu_only_when_many_are_in_flight() {
    let gpu = Gpu::for_a_test();
    let (mut engine, mut cpu) = engines(&gpu, "Life");
    let mut waits = Vec::new();
    for x in -75..75 {
        let edit = if x % 3 == 0 { Edit::Erase } else { Edit::Draw };
        let (outcome, pending) = count_polls(&gpu, engine.edit(edit, &block_at(x)));
        outcome.unwrap();
        waits.extend((pending > 0).then_some(x + 75));
        cpu.edit(edit, CellSource::Band(&block_at(x))).unwrap();
    }
    assert_eq!(waits, [64, 128]);
    assert_eq!(drive(&gpu, engine.summary()).unwrap(), cpu.summary().unwrap());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn each_board_gets_its_own_errors_and_all_get_the_loss_of_the_device() {
    let gpu = Gpu::for_a_test();
    let [(mut first, mut cpu), (mut second, _)] = [(); 2].map(|()| engines(&gpu, "Life"));
    let population = cpu.population().unwrap();
    {
        // The first board is in the middle of a count while the second, and then a front, cause errors.
        let mut counting = pin!(first.population());
        assert!(poll_once(counting.as_mut()).is_pending());
        gpu.inject(Some(Fault::Error(0)));
        let error = drive(&gpu, second.population()).unwrap_err();
        assert!(error.to_string().contains("label = 'fault'"), "{error}");
        gpu.inject(Some(Fault::Error(0)));
        gpu.submit_commands("front", |_| ());
        assert_eq!(drive(&gpu, counting).unwrap(), population);
    }
    assert_eq!(drive(&gpu, second.population()).unwrap(), population);

    gpu.inject(Some(Fault::Loss(0)));
    for engine in [&mut first, &mut second] {
        let error = drive(&gpu, engine.population()).unwrap_err();
        assert!(error.kind() == ErrorKind::Device && error.to_string().contains("lost"), "{error}");
    }
}
