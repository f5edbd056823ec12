"""All that Golly would remember between two calls."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .. import Bounds, Pattern, Simulation

# What the package raises when it refuses something. Golly raises a RuntimeError for all of these.
REFUSALS = (ValueError, IndexError, OverflowError, OSError)


@dataclass(slots=True)
class Universe:
    """A board and its settings, which a layer shares with its clones."""

    board: Simulation
    algorithm: str = "QuickLife"
    # None is the algorithm's usual base.
    base: int | None = None
    exponent: int = 0
    selection: Bounds | None = None
    # What `reset` goes back to, once the board has run.
    start: tuple[Pattern, str, int | None, int] | None = None
    path: str = ""
    info: str = ""
    colours: dict[int, list[int]] = field(default_factory=dict)

    def start_afresh(self) -> None:
        self.base, self.exponent, self.selection, self.start = None, 0, None, None
        self.path, self.info, self.colours = "", "", {}


@dataclass(slots=True)
class Layer:
    universe: Universe
    name: str = "untitled"
    position: tuple[int, int] = (0, 0)
    magnification: int = 5
    cursor: str = "Draw"


class Session:
    def __init__(self) -> None:
        self.layers = [Layer(Universe(Simulation()))]
        self.choose_layer(0)
        self.clipboard = ""
        # Whether the clipboard holds a text that the script has written, as opposed to cells that it has copied.
        self.clipboard_is_a_result = False
        self.answers: deque[str] = deque()
        # The folder from which a path in an answer counts. None is the working directory.
        self.users_folder: Path | None = None
        # Whether cells have changed since the script last looked for a key or a click.
        self.has_worked = False

    def choose_layer(self, index: int) -> None:
        self.index, self.layer = index, self.layers[index]
        self.universe = self.layer.universe


session = Session()


@contextmanager
def errors_of(function: str) -> Iterator[None]:
    try:
        yield
    except REFUSALS as error:
        raise RuntimeError(f"{function} error: {error}") from None


def rectangle(function: str, rect: list[int]) -> Bounds:
    """Checks one of Golly's rectangle lists, which must lie on the grid."""
    if len(rect) != 4:
        raise RuntimeError(f"{function} error: a rectangle is [x, y, width, height]")
    region, board = Bounds(*rect), session.universe.board
    if region.width <= 0 or region.height <= 0:
        raise RuntimeError(f"{function} error: a rectangle's width and height must be above 0")
    if board.shape != (None, None) and on_the_grid(region) != region:
        raise RuntimeError(f"{function} error: the rectangle is outside the grid")
    return region


def on_the_grid(region: Bounds) -> Bounds:
    """The part of a rectangle that lies on the grid. It may have no cells."""
    board = session.universe.board
    (left, top), (rows, columns) = board.origin, board.shape
    x, width = _overlap(region.x, region.width, left, columns)
    y, height = _overlap(region.y, region.height, top, rows)
    return Bounds(x, y, width, height)


def _overlap(start: int, length: int, first: int, side: int | None) -> tuple[int, int]:
    if side is None:
        return start, length
    return max(start, first), max(0, min(start + length, first + side) - max(start, first))


def empty_copy(board: Simulation) -> Simulation:
    """A board with no cells, at the same generation. It keeps a rule whose file is gone by now."""
    return Simulation(board.to_pattern((0, 0, 0, 0)))


def number(function: str, text: str) -> int:
    """Reads a number that may have commas or other marks between its digits."""
    if any(letter.isalpha() for letter in text):
        raise RuntimeError(f"{function} error: {text!r} is not a number")
    size = int("".join(filter(str.isdigit, text)) or "0")
    return -size if text.lstrip().startswith("-") else size


def digits(count: int, separator: str | bytes) -> str:
    if separator == "\0":
        return str(count)
    return f"{count:,}".replace(",", separator if isinstance(separator, str) else separator.decode())
