//! A viewer's first board, and what it shows instead if that cannot be made.

use super::mailbox::Mailbox;
use crate::app::{App, Command, Messenger, Speed};
use crate::front::link::Link;
use crate::simulation::Setup;
use crate::{AdapterKind, Cause, EngineKind, Options, Pattern, Result, Simulation, Size};

/// The memory of all boards in a page is 2 GiB, and undo can hold several of them.
const HASHLIFE_BYTES: u64 = 512 << 20;

pub struct Start {
    pub link: Result<Link>,
    text: Option<String>,
    drawing: Option<Vec<u8>>,
    /// What a fault's message calls the link.
    origin: &'static str,
}

impl Start {
    pub fn new(
        query: &str,
        fragment: &str,
        text: Option<String>,
        drawing: Option<Vec<u8>>,
        is_the_whole_page: bool,
    ) -> Self {
        let origin = if is_the_whole_page { "the link" } else { "the viewer" };
        Self { link: Link::parse(query, fragment), text, drawing, origin }
    }

    /// Whether the board will be the default soup.
    pub fn is_default(&self) -> bool {
        let has_own_cells = self.text.is_some() || self.drawing.is_some();
        !has_own_cells && self.link.as_ref().is_ok_and(|link| !link.describes_a_board())
    }

    /// Makes the app. If the board that was asked for cannot be made, the app has an empty one, and the
    /// error comes with it.
    pub fn make_app(self, usual: Speed, mailbox: &Mailbox) -> Result<(App, Option<crate::Error>)> {
        let gpu = mailbox.gpu.borrow().clone().filter(|gpu| super::graphics::is_webgpu(gpu));
        let is_fast = gpu.as_ref().is_some_and(|gpu| gpu.adapter().kind != AdapterKind::Software);
        let default_size = if is_fast { Size::new(4096, 2560) } else { Size::new(1280, 800) }?;
        let setup = Setup::new(Options::new().hashlife_memory(Some(HASHLIFE_BYTES)));
        let setup = gpu.iter().cloned().fold(setup, Setup::gpu);
        let make = |mut link: Link| {
            let lacks_webgpu = link.engine == EngineKind::Gpu && gpu.is_none();
            link.engine = if lacks_webgpu { EngineKind::Cpu } else { link.engine };
            let config = link.config(setup.clone(), default_size, usual);
            let mut app = App::new(config, Box::new(Messages), mailbox.jobs.clone())?;
            if lacks_webgpu {
                let warning = "warning: the gpu engine needs a browser with WebGPU and JSPI, so this runs on the CPU";
                app.send(Command::Say(warning.into()));
            }
            Ok(app)
        };
        let made = match self.drawing {
            Some(drawing) => restore(&drawing, self.link.unwrap_or_default(), make),
            None => {
                let link = self.link.and_then(|link| {
                    self.text.iter().try_fold(link, |link, text| link.with_text(text))
                });
                link.and_then(make).map_err(|error| error.at(self.origin))
            }
        };
        made.map(|app| (app, None)).or_else(|error| {
            let mut app = make(Link::parse("cells=0&soup=1&paused", "")?)?;
            app.send(Command::Say(format!("error: {error}")));
            Ok((app, Some(error)))
        })
    }
}

fn restore(drawing: &[u8], link: Link, make: impl Fn(Link) -> Result<App>) -> Result<App> {
    let mut link = link.without_its_board();
    let pattern = Pattern::read(drawing).map_err(|error| error.at("your unsaved drawing"))?;
    (link.pattern, link.paused) = (Some(pattern), true);
    let mut app = make(link)?;
    app.idle_session().into_iter().for_each(|session| session.note_restored());
    app.send(Command::Say("your unsaved drawing is back".into()));
    Ok(app)
}

struct Messages;

impl Messenger for Messages {
    fn cure(&self, cause: Cause) -> &'static str {
        match cause {
            Cause::InfiniteGrid => {
                "; make a new board with a size, or give the rule a suffix like :T99,99"
            }
            Cause::SoupLargerThanBoard => "; make a new board with a soup",
            Cause::AnimationOfAPattern => "; export one from the File menu",
            Cause::UnsuitableEngine | Cause::FiniteGridForHashLife => {
                "; take the engine out of the link"
            }
            Cause::HostMemory | Cause::QuadtreeMemory => {
                "; the desktop program can use more memory"
            }
            _ => "",
        }
    }

    fn loading_warnings(&self, board: &Simulation) -> Vec<String> {
        let dropped = Some(board.dropped_cells()).filter(|&cells| cells > 0);
        let left_out =
            dropped.map(|cells| format!("warning: the board leaves out {cells} of the live cells"));
        board.conversion().map(|it| format!("warning: {it}")).into_iter().chain(left_out).collect()
    }
}
