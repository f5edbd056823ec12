"""Cells as a value."""

import json
import os
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _display, _native, _points, _running
from ._arguments import DEFAULT_LIMIT, Bounds, Rectangle, Settings, Soup, StrPath, checked, count, integer, rule_text
from ._notices import Listener, Progress
from ._results import Census, Identity, Stability, identity
from ._sources import locate, start

Source: TypeAlias = "Pattern | Soup | StrPath | bytes | ArrayLike"
LIFE = "B3/S23"
EVERY_STATE = "23/3/256"
LONGEST_PERIOD = 10_000


class Pattern:
    """Live cells at their coordinates, with a rule. A pattern never changes: each method returns a new one.

    `source` is a name such as `"glider"`, an apgcode, one of Catagolue's soups, a file's path, a file's content as
    text or bytes, a `Soup` that has a shape, a `Simulation`, or an array, whose element `[y, x]` is the cell (x, y).
    `rule` takes the place of the source's own. If it has a suffix such as `:T40,40`, the cells are centred on that
    board, and if it has none they stay on their grid. `:T0,0` is the plane.

    `|`, `&`, `-` and `^` combine the cells of two patterns, in the rule of the left one. Patterns are equal if they
    have the same rule, and the same cells in the same places. `numpy.asarray` gives the cells within `bounds`.
    """

    __slots__ = ("_cells",)
    _cells: _native.Pattern
    # NumPy would otherwise take over `array | pattern`, and ignore where the pattern lies.
    __array_ufunc__ = None

    def __init__(self, source: Source = b"x = 0, y = 0\n!", rule: StrPath | None = None) -> None:
        # A board would otherwise be read as an array, which has no rule, place or generation.
        source = source.to_pattern() if hasattr(source, "to_pattern") else source
        known = source._cells if isinstance(source, Pattern) else source
        if not isinstance(known, _native.Pattern | Soup | str | bytes | os.PathLike):
            states = _arrays.as_grid(known)
            rows, columns = states.shape
            region = _arrays.centred(rows, columns) if Settings(rule).rule_names_a_grid else Bounds(0, 0, columns, rows)
            self._cells = _native.Pattern.from_array(rule_text(LIFE if rule is None else rule), region, states)
        elif rule is not None or isinstance(known, Soup):
            self._cells = start(known, Settings(rule, planned_generations=0)).to_pattern()
        else:
            found = known if isinstance(known, _native.Pattern) else locate(known, None)
            self._cells = _native.Pattern.open(found) if isinstance(found, str) else found

    @classmethod
    def _of(cls, cells: _native.Pattern) -> "Pattern":
        pattern = object.__new__(cls)
        pattern._cells = cells
        return pattern

    @classmethod
    def _in_any_rule(cls, source: Source) -> _native.Pattern:
        """The cells of a source whose rule does not matter. An array may then hold any state."""
        return Pattern(source, EVERY_STATE if isinstance(source, np.ndarray | list | tuple) else None)._cells

    @classmethod
    def from_cells(cls, cells: ArrayLike | Iterable[Any], rule: StrPath = LIFE) -> "Pattern":
        """A pattern of cells that are each `(x, y)`, or each `(x, y, state)`, or of a dict from `(x, y)` to the state.

        Columns or fields that have names go by those: `x` or `column`, `y` or `row`, and `state`.
        """
        if isinstance(cells, Pattern) or hasattr(cells, "to_pattern"):
            raise TypeError("a board or a pattern is no list of cells; give it to Pattern(...)")
        return cls._of(_native.Pattern.from_cells(rule_text(rule), _points.as_triples(cells).ravel()))

    def cells(self, *, states: bool = False) -> NDArray[np.int64]:
        """A row of `x, y` for each live cell, in reading order. With `states`, a third column has its state."""
        return self._cells.cells().reshape(-1, 3)[:, : 3 if states else 2]

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0."""
        return self._cells.population()

    @property
    def bounds(self) -> Bounds | None:
        """The smallest rectangle around the live cells, if there are any."""
        bounds = self._cells.bounds()
        return bounds and Bounds(*bounds)

    @property
    def outline(self) -> Bounds | None:
        """The rectangle around the live cells and the dead margin that its file gave them."""
        outline = self._cells.outline()
        return outline and Bounds(*outline)

    @property
    def comments(self) -> list[str]:
        """The comments of its file, a line each."""
        return self._cells.comments()

    @property
    def rule(self) -> str:
        """The rule, with Golly's suffix for a finite board."""
        return self._cells.rule()

    @property
    def states(self) -> int:
        """The number of the rule's states."""
        return self._cells.states()

    @property
    def generation(self) -> int:
        """The generation at which the cells stand."""
        return self._cells.generation()

    @property
    def name(self) -> str | None:
        """The name that its file gave."""
        return self._cells.name()

    def moved(self, dx: int, dy: int) -> "Pattern":
        """The same cells, further right and down."""
        distances = [max(-(2**62), min(integer("a distance", distance), 2**62)) for distance in (dx, dy)]
        return self._of(self._cells.moved(*distances))

    def without_later_pastes(self) -> "Pattern":
        """The same pattern, less the cells that its LifeViewer script would paste as it runs."""
        return self._of(self._cells.without_later_pastes())

    def at(self, x: int, y: int) -> "Pattern":
        """The same cells, with the top-left corner of their bounds at (x, y)."""
        bounds = self.bounds or _arrays.NOTHING
        return self.moved(integer("x", x) - bounds.x, integer("y", y) - bounds.y)

    def rotated(self, quarter_turns: int = 1) -> "Pattern":
        """The cells turned clockwise around the cell (0, 0). A quarter turn takes (x, y) to (-y, x)."""
        return self._of(self._cells.rotated(integer("quarter_turns", quarter_turns) % 4))

    def flipped_left_right(self) -> "Pattern":
        """The mirror image, in which (x, y) goes to (-x, y)."""
        return self._of(self._cells.flipped_left_right())

    def flipped_top_bottom(self) -> "Pattern":
        """The mirror image, in which (x, y) goes to (x, -y)."""
        return self._of(self._cells.flipped_top_bottom())

    def _board(self, planned_generations: int) -> _native.Simulation:
        return _native.Simulation(self._cells, Settings(planned_generations=planned_generations))

    def advanced(self, generations: int = 1, *, progress: Listener = False) -> "Pattern":
        """What it has become after so many generations.

        A still life, an oscillator or a spaceship can go backwards too, by a negative number. Its `generation` then
        stops at 0.
        """
        if integer("generations", generations) < 0:
            return self._of(self._cells.rewound(count("generations", -generations)))
        generations = count("generations", generations)
        if not progress:
            return self._of(self._cells.advanced(generations, None))
        with Progress(progress, "generations", generations, self.generation) as on_progress:
            return self._of(self._cells.advanced(generations, on_progress))

    def find(self, part: Source, *, isolated: bool = True) -> list[tuple[int, int]]:
        """Each `(dx, dy)` for which `part.moved(dx, dy)` lies in this pattern, in that phase and orientation.

        Unless `isolated` is false, the cells that touch it must be dead.
        """
        return self._cells.find(self._in_any_rule(part), bool(isolated))

    def identify(self, limit: int = LONGEST_PERIOD) -> Identity:
        """Says whether the whole pattern comes back within `limit` generations, or grows."""
        return identity(json.loads(self._cells.identify(count("limit", limit, least=1, bits=64))))

    def settle(self, limit: int = DEFAULT_LIMIT, *, progress: Listener = False) -> Stability:
        """Says when it starts to repeat, apart from escaping spaceships."""
        return _running.settle(self._board(count("limit", limit)), limit, progress)

    def census(self, limit: int = DEFAULT_LIMIT, *, progress: Listener = False) -> Census:
        """Counts the objects that it leaves once it has settled, or after `limit` generations."""
        return _running.census(self._board(count("limit", limit)), limit, progress)

    def to_rle(self, outline: Rectangle | None = None) -> str:
        """The text of an RLE file. It also spans the dead cells of `outline`."""
        return self._cells.to_rle(None if outline is None else checked(outline))

    def save(self, path: StrPath) -> None:
        """Saves it as `.rle`, `.mc`, `.cells`, `.lif`, `.cwb`, `.csv` or `.json`, maybe with `.gz`, or as `.png`."""
        _display.save(lambda: self._board(0), self._cells, path)

    def animate(
        self,
        generations: int,
        *,
        every: int = 1,
        interval: int = 50,
        scale: int | None = None,
        theme: str = "dark",
        follow: bool = False,
        progress: Listener = False,
    ) -> _display.Animation:
        """Its run, with a frame of `interval` ms for `every` generations. `scale` is the pixels across a cell.

        `theme` is as on the command line. With `follow`, the camera moves with the pattern.
        """
        return _display.animate(self._cells, generations, every, interval, scale, (theme, bool(follow)), progress)

    def show(self, *, paused: bool = False) -> None:
        """Opens the window on a copy, and returns once that is closed."""
        _display.show(self._cells, paused)

    def __or__(self, other: "Pattern") -> "Pattern":
        return self._of(self._cells.union(other._cells)) if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: "Pattern") -> "Pattern":
        return self._of(self._cells.intersection(other._cells)) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._of(self._cells.difference(other._cells)) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._cells.symmetric_difference(other._cells))

    def __eq__(self, other: object) -> bool:
        return self._cells.equals(other._cells) if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.population, self.bounds, self._cells.digest()))

    def __bool__(self) -> bool:
        return self.population > 0

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return _arrays.for_numpy(self._cells, self.bounds or _arrays.NOTHING, dtype, copy)

    def __reduce__(self) -> tuple[type["Pattern"], tuple[bytes]]:
        return Pattern, (self._cells.to_bytes(),)

    def _repr_png_(self) -> bytes:
        return _display.png(self._board(0))

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        place = f" at {self.bounds}" if self.bounds else ""
        return f"<Pattern{name} of {self.population:,} cells in {self.rule}{place}>"
