//! What a viewer asks of the page. `web/src/host.ts` and `drawings.ts` describe each method.

use crate::app::DrawingStore;
use crate::{Error, Result};
use std::sync::Arc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Host;

    #[wasm_bindgen(method, getter, js_name = isTheWholePage)]
    pub fn is_the_whole_page(this: &Host) -> bool;
    #[wasm_bindgen(method, getter, js_name = hasATouchScreen)]
    pub fn has_a_touch_screen(this: &Host) -> bool;
    #[wasm_bindgen(method)]
    pub fn started(this: &Host, fault: Option<String>);
    #[wasm_bindgen(method, js_name = showTitle)]
    pub fn show_title(this: &Host, title: &str);
    #[wasm_bindgen(method, js_name = deviceWasLost)]
    pub fn device_was_lost(this: &Host);

    #[wasm_bindgen(method, js_name = pickFile)]
    pub fn pick_file(this: &Host);
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, content: Vec<u8>);
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str);
    #[wasm_bindgen(method)]
    pub fn paste(this: &Host);
    #[wasm_bindgen(method)]
    pub fn share(this: &Host);
    #[wasm_bindgen(method, js_name = toggleFullScreen)]
    pub fn toggle_full_screen(this: &Host);

    #[wasm_bindgen(method, js_name = readSettings)]
    pub fn read_settings(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, js_name = writeSettings)]
    pub fn write_settings(this: &Host, text: &str);
    #[wasm_bindgen(method, js_name = setSettingsAside)]
    pub fn set_settings_aside(this: &Host);

    #[wasm_bindgen(method, getter)]
    fn drawings(this: &Host) -> Option<Drawings>;
    #[wasm_bindgen(method, js_name = drawingOfThisVisit)]
    pub fn drawing_of_this_visit(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, js_name = noteDrawing)]
    pub fn note_drawing(this: &Host, name: Option<&str>, has_unkept_drawing: bool);

    type Drawings;

    #[wasm_bindgen(method)]
    fn names(this: &Drawings) -> Vec<String>;
    #[wasm_bindgen(method)]
    fn read(this: &Drawings, name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn write(this: &Drawings, name: &str, content: Vec<u8>, replaced: Option<&str>);
    #[wasm_bindgen(method)]
    fn remove(this: &Drawings, name: &str);
}

impl Host {
    pub fn drawing_store(&self) -> Option<Arc<dyn DrawingStore>> {
        Some(Arc::new(self.drawings()?))
    }
}

impl DrawingStore for Drawings {
    fn names(&self) -> Vec<String> {
        Drawings::names(self)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        Drawings::read(self, name).ok_or(Error::bad_input("another tab has changed or deleted it"))
    }

    /// The page holds the copy in memory at once, and warns by itself if the database refuses it later.
    fn write(&self, name: &str, content: &[u8], replaced: Option<&str>) -> Result<()> {
        Drawings::write(self, name, content.to_vec(), replaced);
        Ok(())
    }

    fn remove(&self, name: &str) {
        Drawings::remove(self, name);
    }
}
