//! What a picture that this program saves says of itself, in a text chunk.

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Legend {
    /// In pixels. An editor may keep the chunk while it resizes the picture, and this shows it.
    pub size: [u32; 2],
    /// The pixels along a cell's side. There is none if the colours show densities, or the states
    /// of a rule that has more than two.
    pub scale: Option<u32>,
    pub dead: [u8; 3],
    pub alive: [u8; 3],
}

impl Legend {
    const KEYWORD: &str = "cellwright";

    /// The chunk's keyword and text.
    pub fn to_chunk(&self) -> (String, String) {
        (Self::KEYWORD.into(), serde_json::json!(self).to_string())
    }

    pub(super) fn of(info: &png::Info) -> Option<Self> {
        let chunk =
            info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == Self::KEYWORD)?;
        let legend: Self = serde_json::from_str(&chunk.text).ok()?;
        (legend.size == [info.width, info.height]).then_some(legend)
    }
}
