// Putting a board that the host has sent as cells into a slot of `search.wgsl`. The first words of `soups` say where
// each board starts. A board is its units that have cells, each as its index and its four rows.

const WORDS_PER_UNIT = 5u;
const ALL_NINE = 0x1FFu;

fn make_soup() {
    let end = soups.words[progress.soup];
    for (var at = soups.words[progress.soup - 1u] + WORDS_PER_UNIT * lane; at < end; at += WORDS_PER_UNIT * THREADS) {
        let unit = soups.words[at];
        let rows = vec4u(soups.words[at + 1u], soups.words[at + 2u], soups.words[at + 3u], soups.words[at + 4u]);
        cells[address(0u, unit)] = rows | TOUCHED;
        wake_near(unit, ALL_NINE, true);
    }
}
