"""A fast and exact simulator for Conway's Game of Life and its relatives.

`step` advances a NumPy array. A `Simulation` is a board that keeps running, and a `Pattern` is cells as a value.
`census` and `identify` take many patterns, and `Search` and `sweep` run many soups. In a notebook, boards and patterns
show as pictures.
"""

from ._arguments import Bounds, Soup
from ._display import Animation
from ._lists import census, identify
from ._native import VERSION as __version__
from ._pattern import Pattern
from ._results import Census, Growth, Identity, ObjectCount, Record, Stability, Trial
from ._simulation import Simulation, step
from ._sources import add_rule_folder, pattern_names
from ._study import Search, sweep

__all__ = [
    "Animation",
    "Bounds",
    "Census",
    "Growth",
    "Identity",
    "ObjectCount",
    "Pattern",
    "Record",
    "Search",
    "Simulation",
    "Soup",
    "Stability",
    "Trial",
    "__version__",
    "add_rule_folder",
    "census",
    "identify",
    "pattern_names",
    "step",
    "sweep",
]

# A pickle names a class by its module, and must still load after the files here have been rearranged.
for _class in Animation, Bounds, Census, Pattern, Search, Simulation, Soup:
    _class.__module__ = __name__
