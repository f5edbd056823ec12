"""Pattern files and scripts."""

import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import Pattern, Simulation
from ._clipboard import cell_list_of
from ._control import replace_the_board
from ._dialogs import note
from ._folders import find_golly
from ._session import empty_copy, errors_of, session

__all__ = ["getinfo", "getpath", "load", "open", "save", "store"]

FORMATS = ("rle", "rle.gz", "mc", "mc.gz")


def open(filename: str, remember: bool = False) -> None:
    """Opens a pattern in the current layer, or runs a Python script."""
    path = Path(filename).absolute()
    suffix = path.suffix.lower()
    if suffix == ".py":
        run_script(path)
    elif suffix == ".lua":
        raise RuntimeError("open error: Lua scripts cannot be run")
    elif suffix in (".htm", ".html", ".txt", ".doc") or "readme" in path.name.lower():
        note(f"The script would show you {path}")
    else:
        open_pattern(path)


def open_pattern(source: Path | str) -> None:
    with errors_of("open"):
        pattern = Pattern(source).without_later_pastes()
        replace_the_board(Simulation(pattern))
    universe = session.universe
    universe.start_afresh()
    universe.info = "".join(f"#C {line}\n" for line in pattern.comments)
    universe.path = str(Path(source).absolute()) if Path(source).is_file() else ""
    session.layer.name = Path(source).name


def run_script(path: Path) -> None:
    """Runs a script as Golly does: in its own folder, and not as `__main__`. Only meanwhile is there a `golly`."""
    code = compile(path.read_bytes(), path, "exec", dont_inherit=True)
    golly = find_golly(path)
    earlier_path, earlier_module = sys.path.copy(), sys.modules.get("golly")
    sys.path[:0] = [str(path.parent)]
    sys.path += [str(golly / "Scripts/Python")] if golly else []
    sys.modules["golly"] = sys.modules[__name__.rpartition(".")[0]]
    try:
        with chdir(path.parent):
            exec(code, {"__file__": str(path)})
    except ModuleNotFoundError as error:
        if error.name == "glife":
            error.add_note("glife comes with Golly. Put it beside the script, or give Golly's folder with --golly.")
        raise
    finally:
        sys.path[:] = earlier_path
        del sys.modules["golly"]
        if earlier_module:
            sys.modules["golly"] = earlier_module


def _save_as(board: Simulation, path: Path, extension: str) -> None:
    """Saves in the format of an extension that the file's own name need not have."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent}")
    with TemporaryDirectory(dir=path.parent) as folder:
        board.save(draft := Path(folder, f"pattern.{extension}"))
        draft.replace(path)


def save(filename: str, format: str, remember: bool = False) -> None:
    """Saves the board as "rle", "rle.gz", "mc" or "mc.gz"."""
    path = Path(filename).absolute()
    with errors_of("save"):
        if format.lower() not in FORMATS:
            raise ValueError(f"{format!r} is none of {', '.join(FORMATS)}")
        _save_as(session.universe.board, path, format.lower())
    session.universe.path, session.layer.name = str(path), path.name


def load(filename: str) -> list[int]:
    """The cell list of a file, moved so that the corner of its bounds is (0, 0)."""
    with errors_of("load"):
        return cell_list_of(Pattern(Path(filename)).at(0, 0))


def store(cell_list: list[int], filename: str, description: str = "") -> None:
    """Saves a cell list as RLE, with the current rule and generation. As in Golly, the description is not used."""
    with errors_of("store"):
        board = empty_copy(session.universe.board)
        board.put_cell_list(cell_list)
        _save_as(board, Path(filename).absolute(), "rle")


def getinfo() -> str:
    """The comments of the file that was opened."""
    return session.universe.info


def getpath() -> str:
    """The path of the file that was opened or saved, or an empty string."""
    return session.universe.path
