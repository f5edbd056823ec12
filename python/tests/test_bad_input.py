from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cellwright as cw
from cellwright import Pattern, Simulation, Soup

ONE = [[1]]

CASES = [
    (lambda: cw.step([1, 0]), ValueError, "2 dimensions"),
    (lambda: cw.step(np.zeros((0, 3), int)), ValueError, "no cells"),
    (lambda: cw.step(np.zeros((3, 3))), TypeError, "astype"),
    (lambda: cw.step([["o"]]), TypeError, "integer type"),
    (lambda: cw.step(np.ma.array(ONE, mask=True)), ValueError, "masked"),
    (lambda: cw.step([np.ma.array([1], mask=True)]), ValueError, "masked"),
    (lambda: cw.step(Pattern("glider")), ValueError, "infinite grid"),
    (lambda: Pattern(pd.DataFrame({"x": [0, 1], "y": [1, 1]})), ValueError, "from_cells"),
    (lambda: Pattern.from_cells(np.ma.array([(1, 2)], mask=[(0, 1)])), ValueError, "masked"),
    (lambda: Pattern.from_cells(np.ma.array([(1, 2)], [("x", int), ("y", int)], mask=[(0, 1)])), ValueError, "masked"),
    (lambda: Pattern.from_cells(np.eye(3, dtype=bool)), TypeError, "a mask"),
    (lambda: Pattern.from_cells(pd.DataFrame({"id": [1], "x": [2], "y": [3]})), ValueError, "columns must be"),
    (lambda: Pattern.from_cells(Pattern("glider")), TypeError, "no list of cells"),
    (lambda: Pattern("2o$2o!\n3o!").census(), ValueError, "a second pattern"),
    (lambda: Pattern("2o$2o!\n3o!").identify(), ValueError, "a second pattern"),
    (lambda: Pattern("xq1_11_66_22"), ValueError, "own rule"),
    (lambda: cw.step([[2]]), ValueError, "state 2"),
    (lambda: cw.step([[256]]), ValueError, "state 256"),
    (lambda: cw.step(np.array([[-1]], np.int8), rule="/2/256"), ValueError, "state -1"),
    (lambda: cw.step(ONE, -1), ValueError, "at least 0"),
    (lambda: cw.step(ONE, 1e3), TypeError, "integer"),
    (lambda: cw.step(ONE, 2**128), OverflowError, "below 2"),
    (lambda: cw.step(ONE, rule="B9/S"), ValueError, "B9"),
    (lambda: cw.step(ONE, rule="NoSuchRule"), ValueError, "add_rule_folder"),
    (lambda: cw.step(ONE, rule="missing.rule"), FileNotFoundError, "missing.rule"),
    (lambda: cw.step(ONE, rule=3), TypeError, "string"),
    (lambda: cw.step(ONE, rule="B3/S23:T9,9"), ValueError, "suffix"),
    (lambda: cw.step(ONE, edges="round"), ValueError, "wrap"),
    (lambda: cw.step(ONE, engine="hashlife"), ValueError, 'engine="auto"'),
    (lambda: cw.step(ONE, threads=0), ValueError, "threads"),
    (lambda: Simulation("glidr"), ValueError, "did you mean"),
    (lambda: Simulation("missing.rle"), FileNotFoundError, "missing.rle"),
    (lambda: Pattern(Path("glider")), FileNotFoundError, "glider"),
    (lambda: Pattern(Path(".")), OSError, "cannot read"),
    (lambda: Pattern(b"\x1f\x8b broken"), ValueError, "."),
    (lambda: Pattern("x = 1, y = 1\n?!"), ValueError, "line 2"),
    (lambda: Pattern(None), ValueError, "2 dimensions"),
    (lambda: Simulation(Soup()), ValueError, "a shape"),
    (lambda: Simulation(edges="wrap"), ValueError, "a shape"),
    (lambda: Simulation(shape=(1, 2, 3)), ValueError, "rows, columns"),
    (lambda: Simulation(Soup(), shape=10**9), MemoryError, "too large"),
    (lambda: Simulation(np.ones((3, 3), int), shape=2), ValueError, "on the board"),
    (lambda: Simulation(shape=9, engine="gpu", adapter="no such card"), ValueError, "no such card"),
    (lambda: Simulation(shape=9)[9], IndexError, "out of bounds"),
    (lambda: Simulation(shape=9)[1, 2, 3], IndexError, "two indices"),
    (lambda: Simulation(shape=9)[[1, 2]], TypeError, "integers and slices"),
    (lambda: Simulation()[2**70, 0], OverflowError, "within"),
    (lambda: Simulation()[0 : 10**9, 0 : 10**9], MemoryError, "too large"),
    (lambda: list(Simulation()), TypeError, "not iterable"),
    (lambda: Simulation().stamp(Pattern([[2]], "WireWorld")), ValueError, "state 2"),
    (lambda: Simulation().__setitem__(np.s_[0:3, 0:3], Pattern("blinker")), ValueError, "stamp"),
    (lambda: Soup("a"), TypeError, "number"),
    (lambda: Soup(50), ValueError, "from 0 to 1"),
    (lambda: Pattern(ONE).moved(10**30, 0), OverflowError, "coordinate"),
    (lambda: Pattern.from_cells([(2**63, 0)]), (OverflowError, TypeError), "coordinate"),
    (lambda: Pattern.from_cells([(0, 0, 257)]), ValueError, "state 257"),
    (lambda: Pattern.from_cells([(0.5, 0)]), TypeError, "integers"),
    (lambda: Pattern(ONE) | Pattern([[2]], "WireWorld"), ValueError, "state 2"),
    (lambda: Pattern(ONE) | ONE, TypeError, "unsupported"),
    (lambda: Pattern(ONE).find(Pattern()), ValueError, "live cells"),
    (lambda: Pattern(ONE).save("a.txt"), ValueError, "extension"),
    (lambda: Pattern(ONE).save("missing/a.rle"), FileNotFoundError, "missing"),
    (lambda: Pattern(ONE).animate(10**6), ValueError, "every"),
    (lambda: Pattern(ONE).animate(1, scale=10**5), ValueError, "scale"),
    (lambda: cw.Search("C3"), ValueError, "C1"),
    (lambda: cw.Search(root="a b"), ValueError, "root"),
    (lambda: cw.Search(shape=9), ValueError, "on the plane"),
    (lambda: cw.sweep(1, densities=2), ValueError, "density"),
    (lambda: cw.sweep(1, densities="0.5"), TypeError, "numbers"),
    (lambda: cw.sweep(1, seeds=range(1, 9, 2)), ValueError, "step"),
    (lambda: cw.add_rule_folder("missing"), FileNotFoundError, "missing"),
]


@pytest.mark.parametrize(("call", "kind", "cause"), CASES)
def test_bad_input_raises_the_fitting_exception(call, kind, cause):
    with pytest.raises(kind, match=cause) as raised:
        call()
    assert "--" not in str(raised.value)
