"""Cell lists, apart from any board. One of odd length has a state for each cell, and may end in a 0 as padding."""

import re
from collections.abc import Iterable
from itertools import chain, repeat

__all__ = ["join", "parse", "transform"]

Cell = tuple[int, int, int]

RUN = re.compile(r"(\d*)([p-y][A-X]|\D)")
STATE_LETTER = re.compile(r"[.p-yA-X]")


def has_states(cells: list[int]) -> bool:
    return len(cells) % 2 == 1


def unpacked(cells: list[int]) -> Iterable[Cell]:
    # An index of a `glife.pattern` means a generation.
    cells = list(cells)
    if has_states(cells):
        return zip(cells[::3], cells[1::3], cells[2::3], strict=False)
    return zip(cells[::2], cells[1::2], repeat(1))


def packed(cells: Iterable[Cell], with_states: bool) -> list[int]:
    flat = list(chain.from_iterable(cells))
    if not with_states:
        del flat[2::3]
    elif flat and len(flat) % 2 == 0:
        flat.append(0)
    return flat


def limited_to(states: int, cells: list[int]) -> list[int]:
    """The cells, with the highest of so many states in place of any above it."""
    return packed(((x, y, min(state, states - 1)) for x, y, state in unpacked(cells)), True)


def join(cell_list1: list[int], cell_list2: list[int]) -> list[int]:
    """The cells of both lists."""
    if not has_states(cell_list1) and not has_states(cell_list2):
        return [*cell_list1, *cell_list2]
    return packed(chain(unpacked(cell_list1), unpacked(cell_list2)), True)


def transform(
    cell_list: list[int], x0: int, y0: int, axx: int = 1, axy: int = 0, ayx: int = 0, ayy: int = 1
) -> list[int]:
    """The cells, with each (x, y) moved to (x0 + x*axx + y*axy, y0 + x*ayx + y*ayy)."""
    moved = ((x0 + x * axx + y * axy, y0 + x * ayx + y * ayy, state) for x, y, state in unpacked(cell_list))
    return packed(moved, has_states(cell_list))


def parse(string: str, x0: int = 0, y0: int = 0, axx: int = 1, axy: int = 0, ayx: int = 0, ayy: int = 1) -> list[int]:
    """The cells of RLE with no header, or of a picture in `.` and `*`. Any other character is passed over.

    Scripts rely on that leniency, so this does not go through the reader of files, which refuses faulty RLE.
    """
    if "*" in string:
        cells = packed(_cells_of_a_picture(string), False)
    else:
        cells = packed(_cells_of_rle(string), STATE_LETTER.search(string) is not None)
    is_unmoved = (x0, y0, axx, axy, ayx, ayy) == (0, 0, 1, 0, 0, 1)
    return cells if is_unmoved else transform(cells, x0, y0, axx, axy, ayx, ayy)


def _cells_of_a_picture(text: str) -> Iterable[Cell]:
    rows = filter(None, re.sub(r"[^.*\n]", "", text).split("\n"))
    return ((x, y, 1) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "*")


def _cells_of_rle(text: str) -> Iterable[Cell]:
    x = y = 0
    for digits, letters in RUN.findall(text.partition("!")[0]):
        length = int(digits or 1) or 1
        if letters == "$":
            x, y = 0, y + length
        elif letters in "b.":
            x += length
        elif state := _state_of(letters):
            for column in range(x, x + length):
                yield column, y, state
            x += length


def _state_of(letters: str) -> int:
    last = letters[-1]
    if "A" <= last <= "X":
        alphabets = ord(letters[0]) - ord("o") if len(letters) == 2 else 0
        return 24 * alphabets + ord(last) - ord("A") + 1
    return int("o" <= last <= "y")
