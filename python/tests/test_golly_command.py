"""`python -m cellwright.golly`."""

import subprocess
import sys
from pathlib import Path

import pytest

import cellwright as cw


def run(script, *arguments):
    Path("scripts").mkdir(exist_ok=True)
    Path("scripts/script.py").write_text(f"import golly as g\n{script}")
    command = [sys.executable, "-P", "-m", "cellwright.golly", "scripts/script.py", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)


def test_a_script_gets_its_pattern_answers_selection_and_clipboard():
    Path("clip.rle").write_text("x = 2, y = 2\n2o$2o!")
    Path("scripts/glife").mkdir(parents=True)
    Path("scripts/glife/__init__.py").write_text("import golly\npopulation = golly.getpop")
    script = """
import glife
g.paste(int(g.getstring("Where?")), 0, "or")
g.run(int(g.getstring("How long?", "4")))
g.show(f"{g.getselrect()} {glife.population()} \\x1b[2J")
g.setclipstr("a result")
"""
    ended = run(
        script, "glider", "--answer", "-20", "--select", "-1,-2,3x4", "--clipboard", "clip.rle", "-o", "out.rle"
    )
    assert (ended.returncode, ended.stdout) == (0, "a result\n")
    assert ended.stderr == "How long? [4]\n[-1, -2, 3, 4] 9 \\x1b[2J\n"
    saved = cw.Pattern("out.rle")
    assert (saved.population, saved.generation, saved.bounds.x) == (9, 4, -20)


@pytest.mark.parametrize(
    ("ending", "status", "message"),
    [
        ("g.exit()", 0, ""),
        ("g.exit('No good.')", 1, "No good."),
        ("1 / 0", 1, 'script.py", line 3'),
        ("import signal\nsignal.raise_signal(signal.SIGINT)\ng.run(10**30)", 130, "interrupted"),
        ("while g.getevent() == '': g.update()", 1, "waits for a key"),
        ("g.getstring('Which?')", 1, "needs an --answer:\nWhich?"),
        ("while True: g.getstring('Which?', 'this')", 1, "needs an --answer"),
    ],
)
def test_what_was_built_is_saved_however_the_script_ends(ending, status, message):
    ended = run(f"g.putcells(g.parse('3o!'))\n{ending}", "-o", "out.rle")
    assert (ended.returncode, cw.Pattern("out.rle").population) == (status, 3)
    assert message in ended.stderr


def test_a_search_may_look_for_keys_and_show_its_progress_in_each_round():
    script = """
import time
end = time.monotonic() + 3
while time.monotonic() < end:
    g.new("")
    g.getevent()
    g.show(str(time.monotonic()))
g.show("done")
"""
    ended = run(script)
    assert (ended.returncode, ended.stderr.splitlines()[-1]) == (0, "done")
    assert len(ended.stderr.splitlines()) < 300


def test_an_early_failure_leaves_an_earlier_result_alone():
    Path("out.rle").write_text("earlier")
    assert (run("1 / 0", "-o", "out.rle").returncode, Path("out.rle").read_text()) == (1, "earlier")


@pytest.mark.parametrize(
    "arguments", [["-o", "out.xyz"], ["-o", "missing/out.rle"], ["--select", "1,2"], ["missing.rle"]]
)
def test_a_faulty_argument_is_refused_before_the_script_runs(arguments):
    ended = run("print('ran')", *arguments)
    assert (ended.returncode, ended.stdout, ended.stderr[:7]) == (2, "", "error: ")
