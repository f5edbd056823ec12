"""Times `cellwright.step` beside NumPy's `roll` on bytes, with the conversion of the arrays included."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import cellwright

BOARD, STACK = (4096, 4096), (10_000, 32, 32)
Cells = NDArray[np.uint8]


def with_numpy(cells: Cells, generations: int) -> Cells:
    for _ in range(generations):
        rows = cells + np.roll(cells, 1, -2) + np.roll(cells, -1, -2)
        block = rows + np.roll(rows, 1, -1) + np.roll(rows, -1, -1)
        cells = ((block == 3) | (block == 4) & cells.view(np.bool_)).view(np.uint8)
    return cells


def with_cellwright(cells: Cells, generations: int) -> Cells:
    return cellwright.step(cells, generations, edges="wrap")


def timed(step: Callable[[Cells, int], Cells], cells: Cells, generations: int) -> tuple[float, Cells]:
    began = time.perf_counter()
    result = step(cells, generations)
    return time.perf_counter() - began, result


def main() -> None:
    for shape, generations, rounds in (BOARD, 1, 31), (BOARD, 1000, 3), (STACK, 1, 31), (STACK, 100, 3):
        cells = (np.random.default_rng(1).random(shape) < 0.375).view(np.uint8)
        times = []
        for _ in range(rounds):
            (slow, wanted), (fast, result) = (timed(step, cells, generations) for step in (with_numpy, with_cellwright))
            np.testing.assert_array_equal(result, wanted)
            times.append((slow, fast))
        slow, fast = map(statistics.median, zip(*times, strict=True))
        print(f"{shape} for {generations}: NumPy {slow:.4f} s, cellwright {fast:.4f} s, ratio {slow / fast:.1f}")
    script = "import numpy, time; t = time.perf_counter(); import cellwright; print(time.perf_counter() - t)"
    imports = [float(subprocess.check_output([sys.executable, "-P", "-c", script])) for _ in range(11)]
    print(f"import cellwright, after NumPy: {statistics.median(imports):.4f} s")


if __name__ == "__main__":
    main()
