//! The calls that a script makes on a viewer. Each waits for those before it, and ends with an answer.

use super::mailbox::Mailbox;
use crate::app::{App, Command, Session, Source, Status, Tone};
use crate::front::common::{link, numbers};
use crate::{Error, Result};
use js_sys::{Function, Promise};
use wasm_bindgen::{JsError, JsValue};

enum Stage {
    Run,
    Pause,
    Send(Command),
    /// A command has been sent, and its outcome is still to be checked.
    Sent,
    State,
    Rle,
    Digest,
    Link,
}

pub struct Call {
    stage: Stage,
    resolve: Function,
    reject: Function,
}

impl Call {
    /// Returns a promise of the answer, which is a text.
    pub fn queue(name: &str, argument: Vec<u8>, mailbox: &Mailbox) -> Promise {
        let stage = match name {
            "run" => Ok(Stage::Run),
            "pause" => Ok(Stage::Pause),
            "step" => numbers::count(&String::from_utf8_lossy(&argument))
                .map(|count| Stage::Send(Command::GoForwardBy(count))),
            "reset" => Ok(Stage::Send(Command::Reset)),
            "load" => {
                Ok(Stage::Send(Command::Open(Source::Bytes("the pattern".into(), argument.into()))))
            }
            "state" => Ok(Stage::State),
            "rle" => Ok(Stage::Rle),
            "digest" => Ok(Stage::Digest),
            "link" => Ok(Stage::Link),
            _ => Err(format!("there is no call named {name}")),
        };
        let mut stage = match stage {
            Ok(stage) => Some(stage),
            Err(fault) => return Promise::reject(&JsError::new(&fault).into()),
        };
        mailbox.wake();
        Promise::new(&mut |resolve, reject| {
            mailbox.calls.borrow_mut().extend(stage.take().map(|stage| Self {
                stage,
                resolve,
                reject,
            }));
        })
    }

    /// Takes the next step on an idle app. It returns the call again unless that has been answered.
    pub fn proceed(self, app: &mut App, mailbox: &Mailbox) -> Option<Self> {
        let Some(session) = app.idle_session() else { return Some(self) };
        let status = session.refresh().map(|()| session.status());
        let outcome = status.and_then(|status| self.stage.next(session, &status, mailbox));
        _ = match outcome {
            Ok(Outcome::Command(command)) => {
                app.send(command);
                return Some(Self { stage: Stage::Sent, ..self });
            }
            Ok(Outcome::Answer(text)) => self.resolve.call1(&JsValue::NULL, &text.into()),
            Err(error) => {
                self.reject.call1(&JsValue::NULL, &JsError::new(&error.to_string()).into())
            }
        };
        None
    }

    pub fn abandon(self) {
        _ = self.reject.call1(&JsValue::NULL, &JsError::new("the viewer was destroyed").into());
    }
}

enum Outcome {
    Command(Command),
    Answer(String),
}

impl Stage {
    fn next(self, session: &mut Session, status: &Status, mailbox: &Mailbox) -> Result<Outcome> {
        let error = status.message.as_ref().filter(|message| message.tone == Tone::Error);
        Ok(match self {
            Self::Run if status.paused => Outcome::Command(Command::TogglePause),
            Self::Pause if !status.paused => Outcome::Command(Command::TogglePause),
            Self::Send(command) => Outcome::Command(command),
            // A script has decided to replace the board, and undo still brings the drawing back.
            Self::Sent if status.question.is_some() => Outcome::Command(Command::Keep),
            Self::Sent if let Some(error) = error => {
                return Err(Error::bad_input(error.text.trim_start_matches("error: ")));
            }
            Self::Run | Self::Pause | Self::Sent | Self::State => {
                Outcome::Answer(state(status, mailbox))
            }
            Self::Rle => Outcome::Answer(String::from_utf8_lossy(&session.encode(".rle")?).into()),
            Self::Digest => Outcome::Answer(session.digest()?.to_string()),
            Self::Link => Outcome::Answer(link::to_board(session)?),
        })
    }
}

/// The counts are texts, since a JSON number cannot hold them all.
fn state(status: &Status, mailbox: &Mailbox) -> String {
    let state = serde_json::json!({
        "generation": status.generation.to_string(),
        "population": status.population.to_string(),
        "paused": status.paused,
        "rule": status.rule.to_string(),
        "engine": status.engine.to_string(),
        "graphics": mailbox.gpu.borrow().as_deref().map(super::graphics::name),
    });
    state.to_string()
}
