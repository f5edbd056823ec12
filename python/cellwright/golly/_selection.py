"""The selection, and what is done to the cells in it."""

import numpy as np

from .. import Bounds, Pattern, Simulation
from ._session import on_the_grid, rectangle, session

__all__ = ["advance", "clear", "flip", "getselrect", "randfill", "rotate", "select", "shrink"]

_random = np.random.default_rng()


def selected(function: str) -> Bounds:
    if session.universe.selection is None:
        raise RuntimeError(f"{function} error: there is no selection; on the command line, --select gives one")
    session.has_worked = True
    return session.universe.selection


def select(rect_list: list[int]) -> None:
    """Selects a rectangle, or with an empty list nothing."""
    session.universe.selection = rectangle("select", rect_list) if rect_list else None


def getselrect() -> list[int]:
    """The selection, or an empty list."""
    return list(session.universe.selection or ())


def shrink(remove_if_empty: bool = False) -> None:
    """Shrinks the selection to its live cells."""
    bounds = session.universe.board.to_pattern(selected("shrink")).bounds
    if bounds or remove_if_empty:
        session.universe.selection = bounds


def clear(where: int) -> None:
    """Kills the cells inside the selection, or with 1 those outside it."""
    board, selection = session.universe.board, selected("clear")
    if where == 0:
        board.clear(selection)
    else:
        _replace(None, board.to_pattern(selection))


def _replace(region: Bounds | None, cells: Pattern) -> None:
    session.universe.board.clear(region)
    session.universe.board.stamp(cells)


def randfill(percentage: int) -> None:
    """Fills the selection at random. All live states are equally likely."""
    if not 1 <= percentage <= 100:
        raise RuntimeError("randfill error: the percentage must be from 1 to 100")
    board, (x, y, width, height) = session.universe.board, selected("randfill")
    states = (_random.integers(100, size=(height, width), dtype=np.uint8) < percentage).view(np.uint8)
    if board.states > 2:
        states *= _random.integers(1, board.states, size=states.shape, dtype=np.uint8)
    column, row = x - board.origin[0], y - board.origin[1]
    board[row : row + height, column : column + width] = states


def flip(direction: int) -> None:
    """Flips the selection from left to right, or with 1 from top to bottom."""
    x, y, width, height = selection = selected("flip")
    cells = session.universe.board.to_pattern(selection)
    if direction == 0:
        _replace(selection, cells.flipped_left_right().moved(2 * x + width - 1, 0))
    else:
        _replace(selection, cells.flipped_top_bottom().moved(0, 2 * y + height - 1))


def rotate(direction: int) -> None:
    """Turns the selection about its middle, clockwise or with 1 anticlockwise."""
    x, y, width, height = selection = selected("rotate")
    shift = (width - 1) // 2 - (height - 1) // 2
    turned = Bounds(x + shift, y - shift, height, width)
    if on_the_grid(turned) != turned:
        raise RuntimeError("rotate error: the selection would leave the grid")
    cells = session.universe.board.to_pattern(selection)
    if direction == 0:
        cells = cells.rotated(1).moved(turned.x + y + height - 1, turned.y - x)
    else:
        cells = cells.rotated(-1).moved(turned.x - y, turned.y + x + width - 1)
    session.universe.board.clear(selection)
    _replace(turned, cells)
    session.universe.selection = turned


def advance(where: int, numgens: int) -> None:
    """Advances the cells inside the selection alone, or with 1 those outside it. The generation stays."""
    if numgens <= 0:
        return
    board, selection = session.universe.board, selected("advance")
    inside, part = board.to_pattern(selection), Simulation(board.to_pattern())
    for _ in range(numgens):
        if where == 0:
            part.restart(part.to_pattern(selection))
        else:
            part.clear(selection)
        part.advance()
    if where == 0:
        _replace(selection, part.to_pattern(selection))
    else:
        _replace(None, part.to_pattern())
        _replace(selection, inside)
