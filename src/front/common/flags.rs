//! The flags that describe a soup. A command line and a link have the same ones.

use crate::{Grid, Rule, Soup};

/// Returns the names and values of the flags that make this soup again.
pub fn of_soup(soup: &Soup, rule: &Rule) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let grid = rule.grid();
    // The flags cannot describe a shifted torus, every twist or an infinite side, so such a grid
    // stays in the rule's suffix.
    let size = grid.size().filter(|&size| Grid::finite(size, grid.edges()).ok() == Some(grid));
    let suffix = if size.is_some() { Grid::PLANE } else { grid };
    let flags = [
        size.map(|size| ("size", size.to_string())),
        size.map(|_| ("edges", grid.edges().to_string())),
        Some(("rule", rule.clone().with_grid(suffix).to_string())),
        soup.patch().map(|patch| ("soup", patch.to_string())),
        soup.density().map(|density| ("density", density.to_string())),
        soup.cells().map(|cells| ("cells", cells.to_string())),
        Some(("seed", soup.seed().to_string())),
    ];
    flags.into_iter().flatten()
}
