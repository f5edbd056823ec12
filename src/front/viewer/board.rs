//! What the viewer's script can call. An error is thrown as its message.

use super::player::Player;
use super::stage::Stage;
use crate::format::NEEDS_THE_APP;
use crate::front::common::link::Link;
use crate::front::common::{flags, numbers};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_time::Duration;

#[wasm_bindgen]
extern "C" {
    /// `web/src/painter.ts` describes each method.
    pub type Painter;

    #[wasm_bindgen(method)]
    fn image(this: &Painter, pixels: &[u8], width: u32, placing: &[f64]);
    #[wasm_bindgen(method)]
    fn label(this: &Painter, text: &str, x: f64, y: f64, size: f64);
}

/// What the script asks of the page. A length of 0 is one that it does not give.
#[wasm_bindgen(getter_with_clone)]
pub struct Embedding {
    /// The width and the height, and then those of a pop-up.
    #[wasm_bindgen(readonly)]
    pub sizes: Vec<f64>,
    #[wasm_bindgen(readonly)]
    pub title: String,
    /// How many times smaller it is until it is clicked, or 1.
    #[wasm_bindgen(readonly, js_name = thumbnailDivisor)]
    pub thumbnail_divisor: f64,
    #[wasm_bindgen(readonly, js_name = launchesAPopup)]
    pub launches_a_popup: bool,
    #[wasm_bindgen(readonly, js_name = hasNoControls)]
    pub has_no_controls: bool,
    #[wasm_bindgen(readonly, js_name = hasNoStepBack)]
    pub has_no_step_back: bool,
    #[wasm_bindgen(readonly, js_name = isViewOnly)]
    pub is_view_only: bool,
    /// What the pattern's author should know.
    #[wasm_bindgen(readonly)]
    pub notes: Vec<String>,
}

#[wasm_bindgen]
pub struct Board {
    player: Player,
    stage: Stage,
}

#[wasm_bindgen]
impl Board {
    /// `query` has the options as a link does, and `text` is a pattern file. It has a link's limits unless it `is_trusted`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        query: &str,
        text: Option<String>,
        starts_running: bool,
        is_trusted: bool,
    ) -> Result<Self, JsError> {
        let mut link = Link::of_query(query).map_err(|error| error.at("the viewer"))?;
        let located = |error: crate::Error| error.at("the pattern");
        match text {
            Some(text) if is_trusted => link.pattern = Some(text.parse().map_err(located)?),
            Some(text) => link = link.with_text(&text).map_err(located)?,
            None => {}
        }
        Ok(Self { player: Player::new(&link, starts_running)?, stage: Stage::new(link.theme) })
    }

    /// Whether an error says that the full app could read the pattern.
    #[wasm_bindgen(js_name = needsTheApp)]
    pub fn needs_the_app(message: &str) -> bool {
        message.contains(NEEDS_THE_APP)
    }

    /// Fails unless a text, such as a forum's box of code, reads as a pattern that has cells or will get some.
    #[wasm_bindgen(js_name = checkIsAPattern)]
    pub fn check_is_a_pattern(text: &str) -> Result<(), JsError> {
        let pattern = Link::default().with_text(text)?.pattern.unwrap_or_default();
        let has_cells = pattern.population() > 0 || pattern.description.next_paste().is_some();
        has_cells.then_some(()).ok_or_else(|| JsError::new("it has no cells"))
    }

    pub fn embedding(&self) -> Embedding {
        let (script, simulation) = (&self.player.script, &self.player.simulation);
        let own = &script.embedding;
        let is_small = own.is_a_thumbnail || own.launches_a_popup;
        let mut notes: Vec<_> = simulation.rule().warnings().collect();
        if !script.passed_over.is_empty() {
            notes.push(format!(
                "these commands of the script are passed over: {}",
                script.passed_over.join(", ")
            ));
        }
        notes.extend(simulation.conversion().map(|conversion| conversion.to_string()));
        if simulation.dropped_cells() > 0 {
            notes.push(format!(
                "the board leaves out {} of the live cells",
                simulation.dropped_cells()
            ));
        }
        Embedding {
            sizes: [own.size, own.popup_size]
                .as_flattened()
                .iter()
                .map(|it| it.unwrap_or(0.0))
                .collect(),
            title: own.title.clone().or(simulation.description().name.clone()).unwrap_or_default(),
            thumbnail_divisor: if is_small { own.thumbnail_divisor.unwrap_or(4.0) } else { 1.0 },
            launches_a_popup: own.launches_a_popup,
            has_no_controls: own.has_no_controls,
            has_no_step_back: own.has_no_step_back,
            is_view_only: own.is_view_only,
            notes,
        }
    }

    /// The generation, the population, the rule, the engine, and the text of the script's waypoint.
    #[wasm_bindgen(unchecked_return_type = "[string, string, string, string, string]")]
    pub fn facts(&mut self) -> Result<Array, JsError> {
        let text = self.player.script.waypoint_at(self.player.time()).text.clone();
        let simulation = &mut self.player.simulation;
        let counts =
            [simulation.generation(), simulation.population()?].map(|count| count.to_string());
        let names = [simulation.rule().to_string(), simulation.engine().to_string(), text];
        Ok(counts.into_iter().chain(names).map(JsValue::from).collect())
    }

    #[wasm_bindgen(getter)]
    pub fn paused(&self) -> bool {
        self.player.paused
    }

    #[wasm_bindgen(setter)]
    pub fn set_paused(&mut self, paused: bool) {
        self.player.set_paused(paused);
    }

    /// In generations a second.
    #[wasm_bindgen(getter)]
    pub fn speed(&self) -> f64 {
        let (rate, stride) = self.player.pace();
        rate * stride as f64
    }

    #[wasm_bindgen(setter)]
    pub fn set_speed(&mut self, speed: f64) {
        self.player.set_speed(speed);
    }

    #[wasm_bindgen(getter, js_name = isStepping)]
    pub fn is_stepping(&self) -> bool {
        self.player.is_stepping()
    }

    /// Without a count, it is one step of the run.
    pub fn step(&mut self, count: Option<String>) -> Result<(), JsError> {
        let count = count.map_or(Ok(self.player.pace().1), |text| numbers::count(&text));
        Ok(self.player.step(count.map_err(|fault| JsError::new(&fault))?)?)
    }

    #[wasm_bindgen(js_name = stepBack)]
    pub fn step_back(&mut self) -> Result<(), JsError> {
        Ok(self.player.step_back()?)
    }

    pub fn reset(&mut self) -> Result<(), JsError> {
        self.stage.reset();
        Ok(self.player.restart()?)
    }

    /// Runs for up to `milliseconds`, after `seconds` have passed. It says whether the picture may have changed.
    pub fn work(&mut self, seconds: f64, milliseconds: u32) -> Result<bool, JsError> {
        let before = self.player.time();
        self.player.work(seconds, Duration::from_millis(milliseconds.into()))?;
        Ok(self.player.time() != before || self.player.paused)
    }

    pub fn pan(&mut self, x: f64, y: f64) {
        self.stage.pan([x, y], &self.player);
    }

    /// The place is in pixels from the middle of the screen, before its turn.
    pub fn zoom(&mut self, factor: f64, x: f64, y: f64) {
        self.stage.zoom(factor, [x, y], &self.player);
    }

    pub fn fit(&mut self) -> Result<(), JsError> {
        Ok(self.stage.fit(&mut self.player)?)
    }

    pub fn rest(&mut self) {
        self.stage.rest();
    }

    pub fn draw(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "object")] painter: &Painter,
        width: u32,
        height: u32,
        pixels_per_point: f64,
    ) -> Result<(), JsError> {
        let frame = self.stage.draw(&mut self.player, [width, height], pixels_per_point)?;
        let ([x, y], [across, down]) =
            (frame.corner, frame.covered.map(|side| f64::from(side / 2)));
        let middle = [x + across * frame.step, y + down * frame.step];
        painter.image(
            frame.image.pixels.as_flattened(),
            frame.image.size[0],
            &[middle[0], middle[1], frame.step, frame.degrees],
        );
        for (text, [x, y], size) in frame.labels {
            painter.label(&text, x, y, size);
        }
        Ok(())
    }

    pub fn digest(&mut self) -> Result<String, JsError> {
        Ok(self.player.simulation.summary()?.digest.to_string())
    }

    pub fn rle(&mut self) -> Result<String, JsError> {
        let mut pattern = self.player.simulation.to_pattern()?;
        if let Some(bounds) = pattern.bounds() {
            let comments = &mut pattern.description.comments;
            *comments =
                crate::format::script::moved_to_outline(comments, self.player.outline, bounds);
        }
        Ok(pattern.to_rle()?)
    }

    /// The fields of a link that make this board again, if it is a soup.
    #[wasm_bindgen(js_name = soupQuery)]
    pub fn soup_query(&self) -> Option<String> {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(flags::of_soup(self.player.soup()?, self.player.simulation.rule()));
        let generation =
            Some(self.player.simulation.generation()).filter(|&generation| generation > 0);
        Some(query.extend_pairs(generation.map(|it| ("generation", it.to_string()))).finish())
    }
}
