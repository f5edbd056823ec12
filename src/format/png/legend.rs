//! The *legend*: a text chunk in the PNGs that this program saves, which says how to read them
//! back.

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Legend {
    /// The picture's size in pixels. An editor may resize the picture and keep the chunk, and a
    /// size that no longer matches gives that away.
    pub size: [u32; 2],
    /// A cell's side in pixels. It is `None` unless each cell is a plain square in one of two colours.
    pub scale: Option<u32>,
    pub dead: [u8; 3],
    pub alive: [u8; 3],
    /// The rule, with its grid if the picture shows all of that.
    pub rule: Option<String>,
    /// The text of the rule's file, unless it is built in.
    pub table: Option<String>,
    /// The generation in decimal, if the rule depends on it.
    pub generation: Option<String>,
}

impl Legend {
    const KEYWORD: &str = "cellwright";

    /// The chunk's keyword and text.
    pub fn to_chunk(&self) -> (String, String) {
        // The chunk holds only Latin-1, and a table may have any character.
        let mut text = String::new();
        for unit in serde_json::json!(self).to_string().encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte) if byte.is_ascii() => text.push(byte.into()),
                _ => text += &format!("\\u{unit:04x}"),
            }
        }
        (Self::KEYWORD.into(), text)
    }

    pub(super) fn of(info: &png::Info) -> Option<Self> {
        let chunk =
            info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == Self::KEYWORD)?;
        let legend: Self = serde_json::from_str(&chunk.text).ok()?;
        (legend.size == [info.width, info.height]).then_some(legend)
    }
}
