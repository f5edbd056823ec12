"""The long calls on a compiled board, which a `Simulation` and a `Pattern` share."""

import json

from . import _native
from ._arguments import count
from ._notices import Listener, Progress
from ._results import Census, Stability


def advance(board: _native.Simulation, generations: int, listener: Listener) -> None:
    """Python handles Ctrl-C between two calls, when the board is at a whole generation."""
    done, generations = 0, count("generations", generations)
    if not listener:
        while done < generations:
            done += board.advance_for_a_while(generations - done)
        return
    with Progress(listener, "generations", generations) as progress:
        while done < generations:
            done += board.advance_for_a_while(generations - done)
            progress(done)


def settle(board: _native.Simulation, limit: int, listener: Listener) -> Stability:
    limit = count("limit", limit)
    with Progress(listener, "generations", limit, board.generation()) as progress:
        stable_at, period, spaceships = board.settle(limit, progress) or (None, None, None)
    return Stability(stable_at=stable_at, period=period, spaceships=spaceships)


def census(board: _native.Simulation, limit: int, listener: Listener) -> Census:
    limit = count("limit", limit)
    with Progress(listener, "generations", limit, board.generation()) as progress:
        return Census._from_json(json.loads(board.census(limit, progress)))
