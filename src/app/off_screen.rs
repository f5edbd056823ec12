//! Timing the worker and the render pass as the window uses them, with no window.

use super::lookout::Lookout;
use super::worker::Worker;
use super::{Beginning, Command, Origin, Speed, Status};
use crate::Soup;
use crate::runtime::device::Gpu;
use crate::simulation::Setup;
use crate::view::Renderer;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const SCREEN: [u32; 2] = [1920, 1080];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const WARM_UP: Duration = Duration::from_millis(500);
const SAMPLE: Duration = Duration::from_secs(2);
const KEY_PRESSES: usize = 9;

struct Screen {
    gpu: Arc<Gpu>,
    worker: Worker,
    wakes: Receiver<()>,
    lookout: Lookout,
    renderer: Renderer,
    target: wgpu::Texture,
    status: Option<Status>,
    frames: u32,
}

impl Screen {
    /// Draws every picture that comes, until the status is as wanted, and returns its generation.
    fn draw_until(&mut self, is_wanted: impl Fn(&Status) -> bool) -> anyhow::Result<u128> {
        loop {
            self.wakes.recv()?;
            let news = self.worker.take_news();
            news.failure.map_or(Ok(()), Err)?;
            news.wanted_view.into_iter().for_each(|rect| self.lookout.fit(rect));
            self.lookout.aim(&self.worker, true);
            self.status = news.status.or(self.status.take());
            let Some((picture, status)) = news.picture.zip(self.status.as_ref()) else { continue };
            self.renderer.set_picture(picture);
            self.renderer.draw(&self.target, &self.lookout.camera, &status.rule);
            self.gpu.wait(self.gpu.submit(|_| ()))?;
            self.frames += 1;
            if is_wanted(status) {
                return Ok(status.generation);
            }
        }
    }

    /// A run that has paused itself sends no more pictures.
    fn draw_for(&mut self, time: Duration) -> anyhow::Result<u128> {
        let end = Instant::now() + time;
        let generation = self.draw_until(|status| status.paused || Instant::now() >= end)?;
        anyhow::ensure!(
            self.status.as_ref().is_some_and(|status| !status.paused),
            "the soup died out"
        );
        Ok(generation)
    }
}

/// Runs a soup flat out, fitted to the screen. Returns the frames a second, the share that is left of
/// the rate at which the same generations run with nothing drawn, and the seconds to answer a key.
pub fn time(setup: &Setup, gpu: Arc<Gpu>) -> anyhow::Result<[f64; 3]> {
    let (soup, (wake, wakes)) = (Soup::default().seeded(1), channel());
    let beginning = Beginning {
        origin: Origin::Soup(soup.clone()),
        options: setup.options.clone(),
        setup: setup.clone(),
        speed: Speed::every(Duration::ZERO),
        paused: false,
        echoes: false,
    };
    let mut screen = Screen {
        worker: Worker::spawn(beginning, move || _ = wake.send(())),
        wakes,
        lookout: Lookout::new(SCREEN),
        renderer: Renderer::new(gpu.clone(), FORMAT),
        target: gpu.image(SCREEN, FORMAT),
        gpu,
        status: None,
        frames: 0,
    };
    screen.draw_until(|status| status.generation > 100)?;
    let first = screen.draw_for(WARM_UP)?;
    let (started, first_frame) = (Instant::now(), screen.frames);
    let last = screen.draw_for(SAMPLE)?;
    let (seconds, frames) = (started.elapsed().as_secs_f64(), screen.frames - first_frame);

    let mut answers = Vec::new();
    for press in 0..KEY_PRESSES {
        screen.draw_for(WARM_UP / 10)?;
        let (pressed, message) = (Instant::now(), press.to_string());
        screen.worker.apply(Command::Say(message.clone()));
        screen.draw_until(|status| status.message.as_ref() == Some(&message))?;
        answers.push(pressed.elapsed());
    }
    answers.sort();
    screen.worker.finish();

    let mut headless = setup.start_soup(&soup)?;
    headless.advance(first)?;
    let started = Instant::now();
    headless.advance(last - first)?;
    let share = started.elapsed().as_secs_f64() / seconds;
    Ok([f64::from(frames) / seconds, share, answers[KEY_PRESSES / 2].as_secs_f64()])
}
