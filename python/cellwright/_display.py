"""Pictures and animations for a notebook, and the window.

The modules that only these need are imported as they are used, since `import cellwright` should be quick.
"""

import sys
from collections.abc import Callable
from pathlib import Path

from . import _native, _running
from ._arguments import Bounds, Settings, StrPath, count, optional_count
from ._notices import Listener, Progress

# A browser holds all frames of an animation at once.
MOST_FRAMES = 10_000
MARGIN = 2


class Animation:
    """A run as a GIF, which a notebook plays."""

    def __init__(self, gif: bytes) -> None:
        self.gif = gif

    def save(self, path: StrPath) -> None:
        """Writes the GIF to a file, whose name must end in `.gif`."""
        if Path(path).suffix.lower() != ".gif":
            raise ValueError("an animation's name must end in .gif")
        Path(path).write_bytes(self.gif)

    def _repr_html_(self) -> str:
        import base64

        return f'<img alt="An animation of cells" src="data:image/gif;base64,{base64.b64encode(self.gif).decode()}">'

    def __repr__(self) -> str:
        return f"<Animation of {len(self.gif):,} bytes>"


def _content(name: str, write: Callable[[Path], None]) -> bytes:
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, name))
        return Path(folder, name).read_bytes()


def png(board: _native.Simulation) -> bytes:
    return _content("picture.png", lambda path: board.save_picture(path, None))


def save(board: Callable[[], _native.Simulation], cells: _native.Pattern | _native.Simulation, path: StrPath) -> None:
    if Path(path).suffix.lower() in (".png", ".svg"):
        board().save_picture(path, None)
    else:
        cells.save(path)


def _all_that_lives(pattern: _native.Pattern, steps: int, every: int) -> Bounds | None:
    board = _native.Simulation(pattern, Settings(planned_generations=steps * every))
    seen = None
    for step in range(steps + 1):
        _running.advance(board, every if step else 0, False)
        if bounds := board.bounds():
            seen = Bounds(*bounds).union(seen or Bounds(*bounds))
    return seen and Bounds(seen.x - MARGIN, seen.y - MARGIN, seen.width + 2 * MARGIN, seen.height + 2 * MARGIN)


def animate(
    pattern: _native.Pattern,
    generations: int,
    every: int,
    interval: int,
    scale: int | None,
    look: tuple[str, bool],
    listener: Listener,
) -> Animation:
    every, interval = count("every", every, least=1), count("interval", interval, bits=32)
    steps, scale = count("generations", generations) // every, optional_count("scale", scale)
    if steps > MOST_FRAMES:
        raise ValueError(f"an animation has at most {MOST_FRAMES:,} frames, and not {steps:,}; raise `every`")
    _, follows = look
    view = (None if follows else pattern.board() or _all_that_lives(pattern, steps, every), scale, interval)
    board = _native.Simulation(pattern, Settings(planned_generations=steps * every))
    with Progress(listener, "generations", steps * every, pattern.generation()) as progress:
        return Animation(_content("run.gif", lambda path: board.record(path, (steps, every), view, look, progress)))


def show(pattern: _native.Pattern, paused: bool) -> None:
    """A process can open windows only once, and only on its main thread, so each gets a process of its own."""
    import subprocess
    import tempfile

    command = [sys.executable, "-P", "-m", "cellwright", "-", *["--paused"] * bool(paused)]
    # Unlike pipes, files need no tending, so an interrupt loses nothing that the window says.
    with tempfile.TemporaryFile() as cells, tempfile.TemporaryFile() as log:
        cells.write(pattern.to_bytes())
        cells.seek(0)
        window = subprocess.Popen(command, stdin=cells, stdout=subprocess.DEVNULL, stderr=log)
        try:
            window.wait()
        finally:
            # After an interrupt the window is still open. This signal makes it save any unsaved drawing, and end.
            window.terminate()
            window.wait()
            log.seek(0)
            said = log.read().decode(errors="replace")
            for line in said.splitlines():
                if line.startswith("the unsaved drawing is in "):
                    print(f"cellwright: {line}", file=sys.stderr)
    if window.returncode:
        # The rest of the message is the command's advice, in its own terms.
        cause = said.rpartition("error: ")[2].partition(". ")[0].strip()
        raise RuntimeError(f"the window failed: {cause}; in a notebook, animate() needs no display")
