"""A board that keeps running."""

import os
from collections.abc import Sequence
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _display, _native, _running
from ._arguments import DEFAULT_LIMIT, Bounds, Rectangle, Settings, ShapeLike, Soup, StrPath, checked, count
from ._arrays import Index, Selection, first_coordinate
from ._notices import Listener, Progress
from ._pattern import Pattern, Source
from ._results import Census, Stability
from ._sources import start

Indices: TypeAlias = Index | EllipsisType | tuple[Index | EllipsisType, ...]


def _check_has_cells(states: _arrays.States) -> None:
    if 0 in states.shape[-2:]:
        raise ValueError(f"an array of shape {states.shape} has no cells")


def _start_from_array(states: _arrays.States, settings: Settings) -> _native.Simulation:
    _check_has_cells(states)
    rows, columns = states.shape
    if settings.shape is None and not settings.rule_names_a_grid:
        settings.shape = rows, columns
    board = _native.Simulation(None, settings)
    board.write_array(_arrays.centred(rows, columns), states)
    return board


def step(
    array: ArrayLike,
    generations: int = 1,
    rule: StrPath | None = None,
    edges: str | None = None,
    *,
    generation: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    progress: Listener = False,
) -> NDArray[Any]:
    """Returns what an array of states has become after so many generations.

    The last two axes are the rows and the columns. Any before them make a stack of boards, each of which runs alone.

    The result has the same shape, and the same type if that can hold all of the rule's states. The rule is Life unless
    it is given. `edges` is `"dead"`, which is the default, `"wrap"`, `"klein"`, `"cross"` or `"sphere"`. For many calls
    on the same cells, a `Simulation` is faster.

    Under B0, as in Golly, the arrays say how the cells differ from the background. Most such rules treat odd
    generations differently, as do rules that alternate. An odd number of steps then needs `generation`, which is the
    one that the array stands at.

    A finite `Simulation` or `Pattern` brings its own rule, edges and generation, and stays as it is.
    """
    generations = count("generations", generations)
    settings = Settings(rule, None, edges, engine, None, threads, generations)
    if settings.rule_names_a_grid:
        raise ValueError("the array is the board, so the rule cannot have a suffix; use `edges`")
    if isinstance(array, (Simulation, Pattern)):
        if generation is not None:
            raise ValueError("a board or a pattern has a generation of its own")
        return _step_a_board(Pattern(array), generations, settings, progress)
    grid = _arrays.as_plain_grid(array, may_be_a_stack=True)
    cells, dtype = np.ascontiguousarray(_arrays.as_states(grid)), grid.dtype
    _check_has_cells(cells)
    later = _arrays.allocate(*cells.shape)
    generation = None if generation is None else count("generation", generation)
    if progress:
        with Progress(progress, "generations", generations, (generation or 0) % 2) as on_progress:
            states = _native.step(cells, later, generations, generation, settings, on_progress)
    else:
        states = _native.step(cells, later, generations, generation, settings, None)
    if dtype == later.dtype or states - 1 > (1 if dtype == np.bool_ else np.iinfo(dtype).max):
        return later
    return later.view(dtype) if dtype.itemsize == 1 else later.astype(dtype)


def _step_a_board(pattern: Pattern, generations: int, settings: Settings, progress: Listener) -> _arrays.States:
    region = pattern._cells.board()
    if region is None:
        raise ValueError("an infinite grid fits no array; use Pattern.advanced or Simulation.advance")
    board = start(pattern._cells, settings)
    _running.advance(board, generations, progress)
    return _arrays.read(board, Bounds(*region))


class Simulation:
    """A board, its rule, and the engine that advances it.

    `source` is anything that `Pattern` takes, a `Soup`, or `None` for an empty board. An array makes a finite board
    of its own shape. Any other source runs on its own grid, which is usually the infinite plane. With `shape`, as
    `(rows, columns)` or one number, the source is centred on a finite board, whose `edges` are `"dead"`, `"wrap"`,
    `"klein"`, `"cross"` or `"sphere"`. `engine` is `"auto"`, `"cpu"`, `"gpu"`, `"hashlife"` or `"streamlife"`, and
    `adapter` is a part of a GPU's name.

    `board[rows, columns]` reads and writes cells. On a finite board the indices are those of
    `numpy.asarray(board)`. On the plane they are the coordinates y and x, and an open end stops at the live cells.
    """

    __slots__ = ("_board",)
    # Python would otherwise iterate by index, which on the plane never ends.
    __iter__ = None

    def __init__(
        self,
        source: "Source | None" = None,
        *,
        rule: StrPath | None = None,
        shape: ShapeLike | None = None,
        edges: str | None = None,
        engine: str = "auto",
        adapter: str | None = None,
        threads: int | None = None,
    ) -> None:
        settings = Settings(rule, shape, edges, engine, adapter, threads)
        known = source.to_pattern() if isinstance(source, Simulation) else source
        if isinstance(known, Pattern):
            self._board = start(known._cells, settings)
        elif known is None or isinstance(known, Soup | str | bytes | os.PathLike):
            self._board = start(known, settings)
        else:
            self._board = _start_from_array(_arrays.as_grid(known), settings)

    @property
    def generation(self) -> int:
        """The current generation. Setting it leaves the cells as they are."""
        return self._board.generation()

    @generation.setter
    def generation(self, generation: int) -> None:
        self._board.set_generation(count("generation", generation))

    @property
    def states(self) -> int:
        """The number of the rule's states."""
        return self._board.states()

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0."""
        return self._board.population()

    @property
    def shape(self) -> tuple[int | None, int | None]:
        """The rows and the columns, either of which is `None` if it has no end."""
        return self._board.shape()

    @property
    def origin(self) -> tuple[int, int]:
        """The (x, y) of `board[0, 0]`. As in Golly, a finite board is centred on (0, 0)."""
        rows, columns = self.shape
        return first_coordinate(columns), first_coordinate(rows)

    @property
    def bounds(self) -> Bounds | None:
        """The smallest rectangle around the live cells, if there are any, in coordinates."""
        bounds = self._board.bounds()
        return bounds and Bounds(*bounds)

    @property
    def rule(self) -> str:
        """The rule, with Golly's suffix for a finite board."""
        return self._board.rule()

    @property
    def engine(self) -> str:
        """The engine at work, which `"auto"` may change as the pattern does."""
        return self._board.engine()

    @property
    def digest(self) -> str | None:
        """The fingerprint of the cells that the command prints. A vast pattern has none."""
        return self._board.digest()

    def advance(self, generations: int = 1, *, progress: Listener = False) -> None:
        """Advances the board. After Ctrl-C it is whole, at some `generation` on the way."""
        _running.advance(self._board, generations, progress)

    def settle(self, limit: int = DEFAULT_LIMIT, *, progress: Listener = False) -> Stability:
        """Advances to where it starts to repeat, apart from escaping spaceships, or by `limit` generations."""
        return _running.settle(self._board, limit, progress)

    def census(self, limit: int = DEFAULT_LIMIT, *, progress: Listener = False) -> Census:
        """Advances until it has settled, or by `limit` generations, and counts the objects."""
        return _running.census(self._board, limit, progress)

    def stamp(self, pattern: Source) -> None:
        """Lays a pattern's live cells over the board's, at their own coordinates."""
        self._board.stamp(Pattern._in_any_rule(pattern))

    def get_cell(self, x: int, y: int) -> int:
        """The state of the cell at these coordinates. It takes far less time than an index does."""
        return self._board.get_cell(x, y)

    def set_cell(self, x: int, y: int, state: int) -> None:
        """Gives a state to the cell at these coordinates."""
        self._board.set_cell(x, y, state)

    def cell_list(self, region: Rectangle | None = None) -> list[int]:
        """The live cells of `(x, y, width, height)`, or all of them, as Golly lists them.

        That is `[x, y, x, y, ...]` in reading order. In a rule of more than two states each cell has its state too, and
        a 0 is added where that makes the length odd.
        """
        return self._board.cell_list(None if region is None else checked(region))

    def put_cell_list(
        self,
        cells: Sequence[int],
        transform: tuple[int, int, int, int, int, int] = (0, 0, 1, 0, 0, 1),
        mode: str = "or",
    ) -> None:
        """Puts the cells of such a list on the board. After an error, none is put there.

        `transform` is `(x0, y0, a, b, c, d)`, and takes (x, y) to (x0 + ax + by, y0 + cx + dy). `mode` is `"or"`,
        `"copy"`, `"and"`, `"xor"` or `"not"`, and acts only on the cells that are listed.
        """
        self._board.put_cell_list(cells, transform, mode)

    def golly_hash(self, region: Rectangle) -> int:
        """The number that Golly's `hash` gives for a rectangle. It does not depend on where that lies."""
        return self._board.golly_hash(checked(region))

    def clear(self, region: Rectangle | None = None) -> None:
        """Kills the cells of `(x, y, width, height)`, or all of them. The generation stays."""
        self._board.clear_region(None if region is None else checked(region))

    def restart(self, pattern: Pattern | None = None) -> None:
        """Starts again with a pattern at its generation, or empty at generation 0. The rule and the grid stay."""
        self._board.restart(None if pattern is None else pattern._cells)

    def to_pattern(self, region: Rectangle | None = None) -> Pattern:
        """A copy of the cells of `(x, y, width, height)`, or of all, with the rule, the grid and the generation."""
        return Pattern._of(self._board.to_pattern(None if region is None else checked(region)))

    def save(self, path: StrPath) -> None:
        """Saves the board as `Pattern.save` does. A `.cwb`, `.rle` or `.mc` file resumes the run exactly."""
        _display.save(lambda: self._board, self._board, path)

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
        """The coming generations, as `Pattern.animate` shows them. The board stays as it is."""
        return _display.animate(
            self._board.to_pattern(), generations, every, interval, scale, (theme, bool(follow)), progress
        )

    def show(self, *, paused: bool = False) -> None:
        """Opens the window on a copy, and returns once that is closed."""
        _display.show(self._board.to_pattern(), paused)

    def _select(self, indices: Indices) -> tuple[Bounds, tuple[int | slice, int | slice]]:
        """The region around the selected cells, and their index in an array of that region."""
        given = indices if isinstance(indices, tuple) else (indices,)
        both = [index for index in given if not isinstance(index, EllipsisType)]
        if len(both) > 2 or len(given) > len(both) + 1:
            raise IndexError("a board has two indices: the rows and the columns")
        missing = [slice(None)] * (2 - len(both))
        both = [*missing, *both] if given and given[0] is ... else [*both, *missing]
        shape = self.shape
        is_open = any(isinstance(it, slice) and None in (it.start, it.stop) for it in both)
        live = (self.bounds if is_open and None in shape else None) or _arrays.NOTHING
        rows = Selection.of(both[0], shape[0], range(live.y, live.y + live.height))
        columns = Selection.of(both[1], shape[1], range(live.x, live.x + live.width))
        (y, height), (x, width) = rows.span(), columns.span()
        return Bounds(x, y, width, height), (rows.within_span(), columns.within_span())

    def __getitem__(self, indices: Indices) -> Any:
        region, index = self._select(indices)
        return _arrays.read(self._board, region)[index]

    def __setitem__(self, indices: Indices, cells: ArrayLike) -> None:
        (region, index), given = self._select(indices), _arrays.as_states(cells)
        skips_cells = any(isinstance(it, slice) and abs(it.step) > 1 for it in index)
        if given.ndim == 0 and given == 0 and not skips_cells:
            self._board.clear_region(region)
            return
        states = _arrays.read(self._board, region) if skips_cells else _arrays.allocate(region.height, region.width)
        if isinstance(cells, Pattern | Simulation) and given.shape != states[index].shape:
            raise ValueError(f"cells of shape {given.shape} do not fill {states[index].shape}; use stamp")
        states[index] = given
        self._board.write_array(region, states)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return _arrays.for_numpy(self._board, self._select(...)[0], dtype, copy)

    def __reduce__(self) -> tuple[type["Simulation"], tuple[Pattern]]:
        return Simulation, (self.to_pattern(),)

    def _repr_png_(self) -> bytes:
        return _display.png(self._board)

    def __repr__(self) -> str:
        return f"<Simulation of {self.population:,} cells in {self.rule} at generation {self.generation:,}>"
