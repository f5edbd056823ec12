"""Layers."""

from dataclasses import replace

from .. import Simulation
from ._session import Layer, Universe, empty_copy, session

__all__ = [
    "addlayer",
    "clone",
    "dellayer",
    "duplicate",
    "getlayer",
    "getname",
    "maxlayers",
    "movelayer",
    "numlayers",
    "setlayer",
    "setname",
]

MOST_LAYERS = 10


def _add(layer: Layer) -> int:
    if len(session.layers) >= MOST_LAYERS:
        raise RuntimeError(f"there can be at most {MOST_LAYERS} layers")
    session.layers.insert(session.index + 1, layer)
    session.choose_layer(session.index + 1)
    return session.index


def _checked(index: int | None) -> int:
    if index is not None and not 0 <= index < len(session.layers):
        raise RuntimeError(f"there is no layer {index}")
    return session.index if index is None else index


def addlayer() -> int:
    """Adds an empty layer in the same rule after the current one, goes to it, and returns its index."""
    board = empty_copy(session.universe.board)
    board.restart()
    return _add(replace(session.layer, universe=Universe(board, session.universe.algorithm), name="untitled"))


def clone() -> int:
    """Adds a layer that shares the current one's cells."""
    return _add(replace(session.layer))


def duplicate() -> int:
    """Adds a layer with a copy of the current one's cells."""
    universe = session.universe
    own = replace(universe, board=Simulation(universe.board), colours=universe.colours.copy())
    return _add(replace(session.layer, universe=own))


def dellayer() -> None:
    """Deletes the current layer, and goes to the one before it."""
    if len(session.layers) == 1:
        raise RuntimeError("dellayer error: there is only one layer")
    del session.layers[session.index]
    session.choose_layer(max(0, session.index - 1))


def movelayer(fromindex: int, toindex: int) -> None:
    """Moves a layer to another place, and goes to it."""
    session.layers.insert(_checked(toindex), session.layers.pop(_checked(fromindex)))
    session.choose_layer(toindex)


def setlayer(index: int) -> None:
    """Goes to a layer."""
    session.choose_layer(_checked(index))


def getlayer() -> int:
    """The index of the current layer."""
    return session.index


def numlayers() -> int:
    """The number of layers."""
    return len(session.layers)


def maxlayers() -> int:
    """The most layers that there can be."""
    return MOST_LAYERS


def setname(string: str, index: int | None = None) -> None:
    """Names a layer. An empty name changes nothing."""
    layer = session.layers[_checked(index)]
    layer.name = string or layer.name


def getname(index: int | None = None) -> str:
    """The name of a layer."""
    return session.layers[_checked(index)].name
