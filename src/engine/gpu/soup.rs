//! Generating a soup in place with `shaders/soup.wgsl`.

use super::batch::BatchSizer;
use super::board::Board;
use super::shaders::{self, CHOOSE_ALL, CHOOSE_BEFORE, CHOOSE_BELOW};
use crate::error::Result;
use crate::pattern::soup::{Choice, PlacedSoup};

/// `Soup` in the shader. A value of all zeros is a soup of no cells.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct SoupUniform {
    keys: [u32; 4],
    corner: [u32; 2],
    size: [u32; 2],
    limit: [u32; 2],
    choice: u32,
    padding: u32,
}

/// Overwrites the whole board, with dead cells where there is no soup.
pub async fn fill_soup(board: &Board, soup: Option<&PlacedSoup>) -> Result<()> {
    let uniform = soup.map_or_else(SoupUniform::default, |&PlacedSoup { rect, keys, choice }| {
        let (choice, limit) = match choice {
            Choice::All => (CHOOSE_ALL, [0, 0]),
            Choice::Below(threshold) => (CHOOSE_BELOW, [threshold, 0]),
            Choice::Before(place) => (CHOOSE_BEFORE, place),
        };
        let whole = board.layout.board();
        let corner = [(rect.x - whole.x) as u32, (rect.y - whole.y) as u32];
        let size = [rect.width as u32, rect.height as u32];
        SoupUniform { keys, corner, size, limit, choice, padding: 0 }
    });
    let pipeline = board.gpu.compute_pipeline("soup", &shaders::soup(board.layout.planes)).await?;
    let uniform = board.gpu.uniform("soup", &uniform);
    let kernel = board
        .kernel("soup", pipeline, |current| [uniform.as_entire_binding(), board.view(current)]);
    board.run_on_all_pieces("soup", &kernel, &mut BatchSizer::new(board.gpu.adapter().kind)).await
}
