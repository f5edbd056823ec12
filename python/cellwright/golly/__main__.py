"""Runs one of Golly's Python scripts, with no window."""

import argparse
import re
import sys
import traceback
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import Simulation
from ._cells import board, empty, getrect
from ._control import setrule
from ._dialogs import note, printable, status_line
from ._files import open_pattern, run_script
from ._folders import find_golly
from ._selection import select
from ._session import REFUSALS, session

INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m cellwright.golly", description=__doc__)
    add = parser.add_argument
    add("script", type=Path, metavar="SCRIPT")
    add("pattern", nargs="?", metavar="PATTERN", help="a file or a built-in name to open first")
    add("-o", "--output", type=Path, metavar="FILE", help="saves the current layer at the end, even after an error")
    add("--answer", action="append", default=[], metavar="TEXT", help="answers the script's next question")
    add("--select", metavar="X,Y,WxH", help="selects a rectangle first, or with `all` the whole pattern")
    add("--clipboard", type=Path, metavar="FILE", help="puts a file's text on the script's clipboard")
    add("--rule", help="sets the rule first")
    add("--golly", type=Path, metavar="FOLDER", help="Golly's folder, which has Scripts/Python/glife")
    add("--show", action="store_true", help="opens the result in the window")
    return parser


def _with_joined_values(arguments: list[str]) -> list[str]:
    """Keeps argparse from taking a value such as `-5,-5,10x10` for a flag."""
    rest = iter(arguments)
    return [f"{it}={next(rest, '')}" if it in ("--answer", "--select") else it for it in rest]


def _prepare(options: argparse.Namespace) -> None:
    if not options.script.is_file():
        raise ValueError(f"there is no script {options.script}")
    if options.golly and not options.golly.is_dir():
        raise ValueError(f"there is no folder {options.golly}")
    find_golly(options.script.absolute(), options.golly and options.golly.absolute())
    if options.output:
        _check_can_save(options.output)
    if options.pattern:
        open_pattern(options.pattern)
    if options.rule:
        setrule(options.rule)
    if options.select == "all":
        select(getrect())
    elif options.select is not None:
        numbers = re.fullmatch(r"(-?\d+),(-?\d+),(\d+)[x,](\d+)", options.select)
        if not numbers:
            raise ValueError("--select takes X,Y,WxH, such as -5,-5,10x10, or `all`")
        select([int(number) for number in numbers.groups()])
    if options.clipboard:
        session.clipboard = options.clipboard.read_text(encoding="utf-8-sig")
    session.answers.extend(options.answer)
    session.users_folder = Path.cwd()


def _check_can_save(path: Path) -> None:
    """Finds a faulty name now, and not after hours of work."""
    if not path.parent.is_dir() or path.is_dir():
        raise ValueError(f"cannot save to {path}")
    with TemporaryDirectory(dir=path.parent) as folder, warnings.catch_warnings(action="ignore"):
        Simulation("block").save(Path(folder, path.name))


def _run(script: Path) -> int:
    """Returns the exit status."""
    try:
        run_script(script)
    except KeyboardInterrupt:
        note("interrupted")
        return INTERRUPTED
    except SystemExit as end:
        if end.code is None or isinstance(end.code, int):
            return end.code or 0
        note(str(end.code))
        return 1
    except Exception as error:
        status_line.flush()
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if Path(frame.filename).parent != Path(__file__).parent]
        note("".join(report.format()).rstrip())
        return 1
    return 0


def main() -> int:
    options = _parser().parse_intermixed_args(_with_joined_values(sys.argv[1:]))
    try:
        _prepare(options)
        sys.argv = [str(options.script.absolute())]
        status = _run(options.script.absolute())
        status_line.flush()
        if session.clipboard_is_a_result:
            text = session.clipboard.replace("\r\n", "\n").rstrip("\n")
            print(printable(text) if sys.stdout.isatty() else text)
        # A script that has failed before it built anything must not wipe out an earlier result.
        if status == 0 or not empty():
            if options.output:
                board().save(options.output)
            if options.show and status != INTERRUPTED:
                board().show(paused=True)
    except KeyboardInterrupt:
        note("interrupted")
        return INTERRUPTED
    except (*REFUSALS, RuntimeError, MemoryError) as error:
        note(f"error: {error}")
        return 2
    return status


if __name__ == "__main__":
    sys.exit(main())
