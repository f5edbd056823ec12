"""The clipboard. It is a text of the session's own, and the system's is left alone."""

from functools import lru_cache

from .. import Bounds, Pattern
from ._cell_lists import limited_to, packed, unpacked
from ._selection import selected
from ._session import errors_of, on_the_grid, session

__all__ = ["copy", "cut", "getclip", "getclipstr", "paste", "setclipstr"]


def getclipstr() -> str:
    """The text on the clipboard."""
    return session.clipboard


def setclipstr(string: str) -> None:
    """Puts a text on the clipboard."""
    session.clipboard, session.clipboard_is_a_result = string, True


def copy() -> None:
    """Puts the selection on the clipboard, as RLE."""
    selection = selected("copy")
    text = session.universe.board.to_pattern(selection).to_rle(selection)
    cells = "\n".join(line for line in text.splitlines() if not line.startswith("#")).partition("!")[0]
    session.clipboard, session.clipboard_is_a_result = f"{cells}!\n", False


def cut() -> None:
    """Copies the selection, and kills its cells."""
    copy()
    session.universe.board.clear(selected("cut"))


@lru_cache(maxsize=1)
def _read(text: str) -> tuple[int, int, list[int]]:
    """The width and the height of a pattern with its dead margin, and its cells as they lie within that."""
    if not text.strip():
        raise ValueError("the clipboard is empty; on the command line, --clipboard fills it")
    pattern = Pattern(text.encode())
    x, y, width, height = pattern.outline or (0, 0, 1, 1)
    return width, height, cell_list_of(pattern.moved(-x, -y))


def cell_list_of(pattern: Pattern) -> list[int]:
    return packed(pattern.cells(states=True).tolist(), pattern.states > 2)


def getclip() -> list[int]:
    """The width and the height of the pattern on the clipboard, and then its cell list."""
    with errors_of("getclip"):
        width, height, cells = _read(session.clipboard)
    return [width, height, *cells]


def paste(x: int, y: int, mode: str) -> None:
    """Pastes with the top-left corner at (x, y). The mode is "and", "copy", "or" or "xor"."""
    board, mode, session.has_worked = session.universe.board, mode.lower(), True
    with errors_of("paste"):
        if mode not in ("and", "copy", "or", "xor"):
            raise ValueError(f"{mode!r} is none of the modes and, copy, or and xor")
        # This refuses a corner that is outside the grid.
        board.get_cell(x, y)
        width, height, cells = _read(session.clipboard)
        region = on_the_grid(Bounds(x, y, width, height))
        fitting = (cell for cell in unpacked(cells) if cell[0] < region.width and cell[1] < region.height)
        cells = limited_to(board.states, packed(fitting, True))
        if mode == "and":
            cells = packed(
                (cell for cell in unpacked(cells) if board.get_cell(x + cell[0], y + cell[1]) == cell[2]), True
            )
        if mode in ("and", "copy"):
            board.clear(region)
        board.put_cell_list(cells, (x, y, 1, 0, 0, 1), "xor" if mode == "xor" else "or")
