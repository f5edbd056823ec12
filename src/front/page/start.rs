//! A viewer's first board.

use super::Host;
use super::mailbox::Mailbox;
use crate::app::{App, Command, KeptDrawing, Messenger, Speed};
use crate::front::common::link::Link;
use crate::simulation::Setup;
use crate::{AdapterKind, Cause, EngineKind, Options, Pattern, Result, Simulation, Size};

/// The memory of all boards in a page is 2 GiB, and undo can hold several of them.
const HASHLIFE_BYTES: u64 = 512 << 20;

pub struct Start {
    pub link: Result<Link>,
    text: Option<String>,
    drawing: Option<KeptDrawing>,
    /// What a fault's message calls the link.
    origin: &'static str,
}

impl Start {
    pub fn new(query: &str, fragment: &str, text: Option<String>, host: &Host) -> Self {
        let origin = if host.is_the_whole_page() { "the link" } else { "the viewer" };
        let drawing = host
            .drawing_store()
            .and_then(|store| KeptDrawing::find(&store, host.drawing_of_this_visit()?));
        Self { link: Link::parse(query, fragment), text, drawing, origin }
    }

    /// The board to show if the one that was asked for cannot be made.
    pub fn empty_board() -> Self {
        let link = Link::parse("cells=0&soup=1&paused", "");
        Self { link, text: None, drawing: None, origin: "the empty board" }
    }

    /// Whether the board will be the default soup.
    pub fn is_default(&self) -> bool {
        let has_own_cells = self.text.is_some() || self.drawing.is_some();
        !has_own_cells && self.link.as_ref().is_ok_and(|link| !link.describes_a_board())
    }

    pub fn make_app(self, usual: Speed, mailbox: &Mailbox) -> Result<App> {
        let Some(drawing) = self.drawing else {
            let link = match &self.text {
                Some(text) => self.link.and_then(|link| link.with_text(text)),
                None => self.link,
            };
            let app = link.and_then(|link| app_of(link, None, usual, mailbox));
            return app.map_err(|error| error.at(self.origin));
        };
        let mut link = self.link.unwrap_or_default().without_its_board();
        let pattern = drawing.read().and_then(|content| Pattern::read(&content[..]));
        link.pattern = Some(pattern.map_err(|error| error.at("your drawing"))?);
        let mut app = app_of(link, Some(drawing), usual, mailbox)?;
        app.send(Command::Say("your drawing is back".into()));
        Ok(app)
    }
}

fn app_of(
    mut link: Link,
    reopened: Option<KeptDrawing>,
    usual: Speed,
    mailbox: &Mailbox,
) -> Result<App> {
    let gpu = mailbox.gpu.borrow().clone().filter(|gpu| super::graphics::is_webgpu(gpu));
    let is_fast = gpu.as_ref().is_some_and(|gpu| gpu.adapter().kind != AdapterKind::Software);
    let default_size = if is_fast { Size::new(4096, 2560) } else { Size::new(1280, 800) }?;
    let lacks_webgpu = link.engine == EngineKind::Gpu && gpu.is_none();
    if lacks_webgpu {
        link.engine = EngineKind::Cpu;
    }
    let setup = Setup::new(Options::new().hashlife_memory(Some(HASHLIFE_BYTES)));
    let mut config = link.config(gpu.into_iter().fold(setup, Setup::gpu), default_size, usual);
    (config.reopened, config.drawing_store) = (reopened, mailbox.host.drawing_store());
    let mut app = App::new(config, Box::new(Messages), mailbox.jobs.clone())?;
    if lacks_webgpu {
        let warning =
            "warning: the gpu engine needs a browser with WebGPU and JSPI, so this runs on the CPU";
        app.send(Command::Say(warning.into()));
    }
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
        let others =
            board.conversion().map(|it| it.to_string()).into_iter().chain(board.rule().warnings());
        let others = others.chain(board.paste_warning().map(String::from));
        others.map(|it| format!("warning: {it}")).chain(left_out).collect()
    }
}
