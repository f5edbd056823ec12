"""Rules, algorithms and running."""

import re
from functools import lru_cache

from .. import Simulation
from ._cell_lists import limited_to
from ._session import digits, empty_copy, errors_of, number, on_the_grid, session

__all__ = [
    "evolve",
    "getalgo",
    "getbase",
    "getgen",
    "getheight",
    "getrule",
    "getstep",
    "getwidth",
    "numalgos",
    "numstates",
    "reset",
    "run",
    "setalgo",
    "setbase",
    "setgen",
    "setrule",
    "setstep",
    "step",
]

TWO_STATES = r"(B[^/]*/S[^/]*?|MAP[^/]{4}[^:]*?|W\d+)(?<!History)(?<!Super)(?<!Investigator)"
# The algorithms in Golly's order, each with the rules that it runs and the one that it starts in. The engine is
# chosen whatever the algorithm is, so this only keeps what scripts can see of one.
ALGORITHMS = {
    "QuickLife": (TWO_STATES, "B3/S23"),
    "HashLife": (TWO_STATES, "B3/S23"),
    "Generations": (r".*/\d+[HV]?", "12/34/3"),
    "Larger than Life": (r"R\d+,.*", "R1,C0,M0,S2..3,B3..3,NM"),
    "JvN": (r"JvN29|Nobili32|Hutton32", "JvN29"),
    "Super": (r".*(History|Super|Investigator)", "LifeSuper"),
    "RuleLoader": (r"[\w-]+|B3/S23", None),
}
LARGEST_BASE = 2_000_000_000

# Scripts call `evolve` in loops, so it keeps its board.
_spare_board = lru_cache(maxsize=1)(empty_copy)


def _runs(algorithm: str, rule: str) -> bool:
    return re.fullmatch(ALGORITHMS[algorithm][0], rule.partition(":")[0]) is not None


def replace_the_board(board: Simulation) -> None:
    universe, rule = session.universe, board.rule
    universe.board, universe.colours, session.has_worked = board, {}, True
    _spare_board.cache_clear()
    if not _runs(universe.algorithm, rule):
        universe.algorithm = next((name for name in ALGORITHMS if _runs(name, rule)), "RuleLoader")
        universe.base, universe.exponent = None, 0


def setrule(string: str) -> None:
    """Changes the rule. Cells beyond its grid are lost, and a state that it lacks becomes its highest."""
    universe, old = session.universe, session.universe.board
    # A rule file may have been written again since it was read.
    if string == old.rule and universe.algorithm != "RuleLoader":
        return
    with errors_of("setrule"):
        board = Simulation(rule=string.removesuffix(":") or "B3/S23")
        if old.generation:
            board.generation = old.generation
    replace_the_board(board)
    if bounds := old.bounds:
        region = on_the_grid(bounds)
        try:
            board.stamp(old.to_pattern(region))
        except ValueError:
            board.put_cell_list(limited_to(board.states, old.cell_list(region)))
    if universe.selection:
        selection = on_the_grid(universe.selection)
        universe.selection = selection if selection.width and selection.height else None


def getrule() -> str:
    """The rule, in its canonical form."""
    return session.universe.board.rule


def setalgo(string: str) -> None:
    """Changes the algorithm's name, and the rule if that algorithm cannot run it."""
    name = "RuleLoader" if string in ("RuleTable", "RuleTree") else string
    if name not in ALGORITHMS:
        raise RuntimeError(f"setalgo error: {name!r} is none of {', '.join(ALGORITHMS)}")
    universe, first_rule = session.universe, ALGORITHMS[name][1]
    if name != universe.algorithm:
        if first_rule and not _runs(name, getrule()):
            setrule(first_rule)
        universe.algorithm, universe.base, universe.exponent = name, None, 0


def getalgo(index: int | None = None) -> str:
    """The name of the current algorithm, or of the one with this index."""
    if index is not None and not 0 <= index < len(ALGORITHMS):
        raise RuntimeError(f"getalgo error: there is no algorithm {index}")
    return session.universe.algorithm if index is None else list(ALGORITHMS)[index]


def numalgos() -> int:
    """The number of algorithms."""
    return len(ALGORITHMS)


def numstates() -> int:
    """The number of the rule's states."""
    return session.universe.board.states


def getwidth() -> int:
    """The width of the grid, or 0 if it has no end."""
    return session.universe.board.shape[1] or 0


def getheight() -> int:
    """The height of the grid, or 0 if it has no end."""
    return session.universe.board.shape[0] or 0


def run(numgens: int) -> None:
    """Advances by so many generations. An empty board stands still."""
    universe, board, session.has_worked = session.universe, session.universe.board, True
    if numgens > 0 and board.population:
        if universe.start is None:
            universe.start = board.to_pattern(), universe.algorithm, universe.base, universe.exponent
        board.advance(numgens)


def step() -> None:
    """Advances by the base to the power of the step's exponent."""
    run(getbase() ** max(0, session.universe.exponent))


def reset() -> None:
    """Goes back to the cells, the rule and the step with which the board began to run."""
    universe = session.universe
    if universe.start:
        (pattern, algorithm, base, exponent), universe.start = universe.start, None
        if pattern.rule == universe.board.rule:
            # Given the pattern, `restart` would centre it on a finite grid that `setrule` has named.
            universe.board.restart()
            universe.board.stamp(pattern)
            if pattern.generation:
                universe.board.generation = pattern.generation
        else:
            replace_the_board(Simulation(pattern))
        universe.algorithm, universe.base, universe.exponent = algorithm, base, exponent


def evolve(cell_list: list[int], numgens: int) -> list[int]:
    """What the cells of a list become in the current rule."""
    board, session.has_worked = _spare_board(session.universe.board), True
    with errors_of("evolve"):
        board.restart()
        board.put_cell_list(cell_list)
        board.advance(numgens)
    return board.cell_list()


def setstep(exp: int) -> None:
    """Sets the exponent of the step."""
    session.universe.exponent = exp


def getstep() -> int:
    """The exponent of the step."""
    return session.universe.exponent


def setbase(base: int) -> None:
    """Sets the base of the step."""
    session.universe.base = max(2, min(base, LARGEST_BASE))


def getbase() -> int:
    """The base of the step."""
    return session.universe.base or (10 if session.universe.algorithm in ("QuickLife", "Larger than Life") else 8)


def setgen(gen: str) -> None:
    """Sets the generation. With a sign, the number counts from the current one."""
    universe, generation = session.universe, number("setgen", gen)
    if gen.lstrip().startswith(("+", "-")):
        generation = max(0, universe.board.generation + generation)
    with errors_of("setgen"):
        universe.board.generation = generation
    if universe.start and generation <= universe.start[0].generation:
        universe.start = None


def getgen(sepchar: str | bytes = "\0") -> str:
    """The generation, as a string."""
    return digits(session.universe.board.generation, sepchar)
