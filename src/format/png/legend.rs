//! The *legend*: a text chunk in the PNGs that this program saves, which says how to read them
//! back.

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Legend {
    /// The picture's size in pixels. An editor may resize the picture and keep the chunk, and a
    /// size that no longer matches gives that away.
    pub size: [u32; 2],
    /// A cell's side in pixels. It is `None` if the colours show densities, or the states of a rule
    /// that has more than two.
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
