//! `--drawn`: timing the worker and the render pass as the window uses them, but with no window.

use super::Drawn;
use crate::Soup;
use crate::app::{AppConfig, Command, Origin, Pace, Speed, Status, View, ViewController};
use crate::front::common::messages::{Messages, common_cure};
use crate::front::common::worker::Worker;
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
/// A soup that has settled is skipped ahead and not stepped, so the sample starts it again after this generation.
const LAST_GENERATION: u128 = 4000;

struct Screen {
    gpu: Arc<Gpu>,
    worker: Worker,
    wakes: Receiver<()>,
    view: ViewController,
    renderer: Renderer,
    target: wgpu::Texture,
    status: Option<Status>,
    frames: u32,
    messages_sent: u32,
}

impl Screen {
    /// Draws every picture that comes, until the status is as wanted, and returns its generation. It fails if the
    /// run pauses itself, since no more pictures would come.
    fn draw_until(&mut self, is_wanted: impl Fn(&Status) -> bool) -> anyhow::Result<u128> {
        loop {
            self.wakes.recv()?;
            let update = self.worker.take_update()?;
            if let Some(aim) = update.aim {
                self.view.aim(aim);
            }
            self.worker.set_view(Some(View {
                has_overview: true,
                ..View::of(self.view.camera.viewport())
            }));
            self.status = update.status.or(self.status.take());
            let Some((snapshot, status)) = update.snapshot.zip(self.status.as_ref()) else {
                continue;
            };
            anyhow::ensure!(!status.paused, "the soup died out");
            let (last_submission, error) = self.gpu.catching(|| {
                self.renderer.set_picture(snapshot.picture, snapshot.generations);
                self.renderer.draw(&self.target, &self.view.camera, &status.rule);
                self.gpu.submit_commands("end of the frame", |_| ())
            });
            error.map_or_else(|| self.gpu.wait(last_submission), Err)?;
            self.frames += 1;
            if is_wanted(status) {
                return Ok(status.generation);
            }
        }
    }

    /// Draws for this long or up to [`LAST_GENERATION`], and returns the generation.
    fn draw_for(&mut self, time: Duration) -> anyhow::Result<u128> {
        let end = Instant::now() + time;
        self.draw_until(|status| status.generation >= LAST_GENERATION || Instant::now() >= end)
    }

    /// Sends a message, draws until it shows, and returns the generation.
    fn draw_until_answered(&mut self) -> anyhow::Result<u128> {
        self.messages_sent += 1;
        let message = self.messages_sent.to_string();
        self.worker.send(Command::Say(message.clone()));
        self.draw_until(|status| status.message.as_ref().is_some_and(|it| it.text == message))
    }

    fn restart(&mut self) -> anyhow::Result<u128> {
        self.worker.send(Command::Reset);
        self.draw_until_answered()
    }
}

/// Runs a soup flat out, fitted to the screen, and then runs the same generations with nothing
/// drawn.
pub fn time(setup: &Setup, gpu: Arc<Gpu>) -> anyhow::Result<Drawn> {
    let (soup, (wake, wakes)) = (Soup::default().seeded(1), channel());
    let pace = Pace { forced: Some(Speed::every(Duration::ZERO)), ..Pace::default() };
    let config = AppConfig { pace, ..AppConfig::new(Origin::Soup(soup.clone()), setup.clone()) };
    let messages = Messages { cure: common_cure, logs: false };
    let mut screen = Screen {
        worker: Worker::spawn(config, messages, move || _ = wake.send(())),
        wakes,
        view: ViewController::new(SCREEN),
        renderer: Renderer::new(gpu.clone(), FORMAT),
        target: gpu.render_target("screen", SCREEN, FORMAT),
        gpu,
        status: None,
        frames: 0,
        messages_sent: 0,
    };
    screen.draw_until(|status| status.generation > 100)?;
    screen.draw_for(WARM_UP)?;
    let (mut time, mut frames, mut spans) = (Duration::ZERO, 0, Vec::new());
    while time < SAMPLE {
        let first = screen.restart()?;
        let (started, first_frame) = (Instant::now(), screen.frames);
        spans.push(first..screen.draw_for(SAMPLE - time)?);
        (time, frames) = (time + started.elapsed(), frames + screen.frames - first_frame);
    }

    let mut answers = Vec::new();
    for _ in 0..KEY_PRESSES {
        screen.restart()?;
        screen.draw_for(WARM_UP / 10)?;
        let pressed = Instant::now();
        screen.draw_until_answered()?;
        answers.push(pressed.elapsed());
    }
    answers.sort();
    drop(screen.worker);

    let mut headless_time = Duration::ZERO;
    for span in spans {
        let mut headless = setup.start_soup(&soup)?;
        headless.advance(span.start)?;
        let started = Instant::now();
        headless.advance(span.end - span.start)?;
        headless_time += started.elapsed();
    }
    Ok(Drawn {
        frames_per_second: f64::from(frames) / time.as_secs_f64(),
        share_of_rate: headless_time.div_duration_f64(time),
        seconds_to_answer: answers[KEY_PRESSES / 2].as_secs_f64(),
    })
}
