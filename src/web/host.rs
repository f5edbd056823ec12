//! What a viewer asks of the page. `web/src/host.ts` describes each method.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Host;

    #[wasm_bindgen(method, getter, js_name = isTheWholePage)]
    pub fn is_the_whole_page(this: &Host) -> bool;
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
    #[wasm_bindgen(method, js_name = readLastBoard)]
    pub fn read_last_board(this: &Host) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = keepDrawing)]
    pub fn keep_drawing(this: &Host, content: Option<Vec<u8>>);
    #[wasm_bindgen(method, js_name = forgetDrawing)]
    pub fn forget_drawing(this: &Host);
}
