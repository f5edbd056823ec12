"""What the installed wheel shows, and the examples in the manual."""

import contextlib
import importlib.metadata
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
import tomllib
from pathlib import Path

import nbclient
import nbformat
import pytest

import cellwright as cw

ROOT = Path(__file__).parents[2]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks at Linux's processes and displays")


def test_the_wheel_has_the_crates_version_and_needs_only_numpy():
    assert cw.__version__ == tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
    assert importlib.metadata.requires("cellwright") == ["numpy>=1.24"]
    assert "-abi3-" in importlib.metadata.distribution("cellwright").read_text("WHEEL")


def test_the_command_is_installed():
    program = shutil.which("cellwright", path=sysconfig.get_path("scripts"))
    assert "xq4_153" in subprocess.check_output([program, "identify", "glider"], text=True)
    assert subprocess.run([program, "run", "no-such-pattern"], capture_output=True, check=False).returncode == 2


def test_a_build_without_mpi_refuses_to_be_one_of_several_ranks(tmp_path):
    command = [sys.executable, "-m", "cellwright", "run", "glider", "-g", "4", "-o", tmp_path / "a.rle"]
    as_a_rank = os.environ | {"OMPI_COMM_WORLD_SIZE": "3"}
    refused = subprocess.run(command, env=as_a_rank, capture_output=True, text=True, check=False)
    assert refused.returncode == 2
    assert "--features mpi" in refused.stderr
    assert not (tmp_path / "a.rle").exists()
    subprocess.run(command, env=as_a_rank | {"CELLWRIGHT_ALONE": "1"}, check=True)


def test_the_wheel_lacks_the_tests_hooks():
    assert b"CELLWRIGHT_GPU_FAULT" not in Path(cw._native.__file__).read_bytes()


@on_linux
def test_importing_loads_no_graphics_driver():
    script = "import cellwright; print(open('/proc/self/maps').read())"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "_native" in loaded
    assert not re.search("vulkan|libEGL|libX11", loaded)


def test_pictures_show_the_cells():
    board = cw.Simulation("glider", shape=8, edges="wrap")
    for cells in board, cw.Pattern("glider"):
        assert cw.Pattern(cells._repr_png_()).at(0, 0) == cw.Pattern(cells).at(0, 0)
    animation = board.animate(8, every=2, scale=3)
    animation.save("run.gif")
    gif = Path("run.gif").read_bytes()
    # The header has the size, and each frame has a graphic control extension.
    assert (gif[:10], gif.count(b"\x21\xf9\x04"), board.generation) == (b"GIF89a\x18\0\x18\0", 5, 0)
    # On the plane, the frames hold the whole way: 3 cells, 10 more, and two margins of 2.
    assert cw.Pattern("glider").animate(40, scale=1).gif[6:10] == b"\x11\0\x11\0"


@contextlib.contextmanager
def shown(script, title):
    """Runs a script that shows a window on a private display, and gives its process and a way to send input."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        display = f":{server.stdout.readline().strip()}"
        environment = os.environ | {"DISPLAY": display, "CELLWRIGHT_CONFIG": "config"}

        def xdotool(*arguments):
            subprocess.run(["xdotool", *arguments], env=environment, check=True, timeout=300)

        try:
            python = subprocess.Popen([sys.executable, "-c", script], env=environment, stderr=subprocess.PIPE)
            xdotool("search", "--sync", "--name", title, "windowfocus")
            yield python, xdotool
        finally:
            server.terminate()


@on_linux
def test_show_opens_the_window(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(RuntimeError, match="display"):
        cw.Pattern("glider").show()
    script = "import cellwright; cellwright.Pattern('r-pentomino').advanced(1103).show(paused=True)"
    with shown(script, "generation 1,?103 . population 116 . paused") as (python, xdotool):
        for _ in range(600):
            if python.poll() is None:
                xdotool("key", "ctrl+q")
                time.sleep(0.5)
        python.communicate()
        assert python.returncode == 0


@on_linux
def test_an_interrupt_of_show_rescues_the_drawing_and_says_where():
    script = "import cellwright; cellwright.Pattern('glider').show(paused=True)"
    with shown(script, "population 5 . paused") as (python, xdotool):
        for _ in range(600):
            if not any(Path("config/drawings").glob("*.mc")):
                xdotool("key", "ctrl+a", "key", "shift+Right")
                time.sleep(0.5)
        python.send_signal(signal.SIGINT)
        said = python.communicate(timeout=300)[1].decode()
    assert "KeyboardInterrupt" in said
    assert cw.Pattern(re.search("the unsaved drawing is in (.+)", said)[1]).population == 5


def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "python/examples/tour.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=600)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in data for data in shown)
    assert any("data:image/gif" in data.get("text/html", "") for data in shown)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run(page):
    blocks = re.findall("```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec("".join(blocks), {})
