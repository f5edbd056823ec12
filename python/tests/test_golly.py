"""Golly's functions. The expected values follow from its `Help/python.html`."""

import random
import sys
from pathlib import Path

import pytest

import cellwright as cw
from cellwright import golly as g
from cellwright.golly._session import session

GLIDER = [1, 0, 2, 1, 0, 2, 1, 2, 2, 2]


@pytest.fixture(autouse=True)
def afresh():
    session.__init__()


def everything():
    return g.getcells(g.getrect())


def test_a_glider_runs_steps_and_resets():
    g.putcells(g.parse("bo$2bo$3o!"))
    assert (everything(), g.getrect(), g.getpop(), g.getgen()) == (GLIDER, [0, 0, 3, 3], "5", "0")
    start = g.hash(g.getrect())
    g.run(4)
    assert everything() == g.transform(GLIDER, 1, 1) == g.evolve(GLIDER, 4)
    g.setstep(6)
    g.step()
    assert (g.getgen(","), g.getrect(), g.hash(g.getrect())) == ("1,000,004", [250001, 250001, 3, 3], start)
    g.setgen("-1,000")
    assert (g.getgen(), g.getpop()) == ("999004", "5")
    g.reset()
    assert (everything(), g.getgen(), g.getstep()) == (GLIDER, "0", 0)
    g.new("")
    g.run(5)
    assert (g.empty(), g.getgen(), g.getrect(), everything(), g.getname()) == (True, "0", [], [], "untitled")


@pytest.mark.parametrize("rule", ["B3/S23", "LifeHistory"])
def test_the_hash_is_gollys(rule):
    g.setrule(rule)
    g.putcells(GLIDER, -70, 9)
    expected = 31415962
    for x, y in zip(GLIDER[::2], GLIDER[1::2], strict=True):
        for term in [y + 1, x + 2, 1][: 2 + (rule != "B3/S23")]:
            expected = (expected * 1000003 ^ term) % 2**32
    assert g.hash([-72, 8, 9, 9]) == expected - (expected >> 31 << 32)


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T40,40", "B3/S23:P41,0"])
def test_a_reset_puts_the_cells_where_they_were(rule):
    g.setrule(rule)
    g.putcells(GLIDER, 5, 7)
    g.setgen("3")
    g.run(9)
    g.reset()
    assert (everything(), g.getgen()) == (g.transform(GLIDER, 5, 7), "3")


def test_lists_with_states_are_padded_to_an_odd_length():
    assert g.parse("A.pB$2o!") == [0, 0, 1, 2, 0, 26, 0, 1, 1, 1, 1, 1, 0]
    assert g.parse("\n.*\n\n *.", 5, 0, 0, -1, 1, 0) == [5, 1, 4, 0]
    assert g.parse("2o\nb2 o!3o") == [0, 0, 1, 0, 3, 0]
    assert (g.join([1, 2], [0]), g.join([], [0]), g.join([1, 2], [3, 4, 5])) == ([1, 2, 1], [], [1, 2, 1, 3, 4, 5, 0])
    assert g.transform([1, 2, 3, 4, 5, 6, 0], 10, 0) == [11, 2, 3, 14, 5, 6, 0]
    g.setrule("LifeHistory")
    g.putcells([5, 1, 4, -3, 1, 2, 0])
    assert (everything(), g.getcells([0, 0, 1, 1]), g.getalgo()) == ([-3, 1, 2, 5, 1, 4, 0], [], "Super")
    g.setrule("Life:")
    assert (everything(), g.getrule(), g.getalgo()) == ([-3, 1, 5, 1], "B3/S23", "QuickLife")


@pytest.mark.parametrize(
    ("mode", "states"),
    [("or", [3, 5, 2, 1]), ("copy", [3, 0, 2, 1]), ("and", [3, 0, 0, 0]), ("xor", [0, 5, 5, 1]), ("not", [3, 6, 4, 5])],
)
def test_each_mode_of_putcells(mode, states):
    g.setrule("LifeHistory")
    g.putcells([0, 0, 3, 1, 0, 5, 2, 0, 5])
    g.putcells([0, 0, 3, 1, 0, 0, 2, 0, 2, 3, 0, 1, 0], 0, 0, 1, 0, 0, 1, mode)
    assert [g.getcell(x, 0) for x in range(4)] == states


def test_a_list_may_give_its_index_another_meaning():
    class Evolving(list):
        def __getitem__(self, generations):
            return Evolving(g.evolve(self, generations))

    g.putcells(Evolving(GLIDER)[4])
    assert everything() == g.transform(Evolving(GLIDER), 1, 1) == g.join(Evolving(GLIDER)[4], Evolving())


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B36/S23", "345/2/4", "B2/S34H", "B026/S1", "LifeHistory", "B3/S23|B36/S125"]
)
def test_long_runs_on_a_board_that_is_used_again_agree_with_hashlife(rule):
    g.setrule(rule)
    for seed in range(40):
        soup = cw.Pattern(cw.Soup(0.5, seed, 4), rule)
        judge = cw.Simulation(soup, engine="hashlife")
        judge.advance(513 + seed)
        g.new("")
        g.board().stamp(soup)
        g.run(513 + seed)
        assert everything() == judge.cell_list()


def test_single_cells_agree_with_all_other_calls():
    board, cells, draw = cw.Simulation(rule="345/2/4"), {}, random.Random(1)
    for _ in range(5000):
        cell, chance = (draw.randrange(-40, 40), draw.randrange(-40, 40)), draw.random()
        if chance < 0.5:
            board.set_cell(*cell, state := draw.randrange(4))
            cells[cell] = state
        elif chance < 0.98:
            assert board.get_cell(*cell) == cells.get(cell, 0)
        else:
            expected = cw.Pattern.from_cells(cells, "345/2/4")
            assert board.to_pattern() == expected
            board.advance()
            cells = {(x, y): state for x, y, state in expected.advanced().cells(states=True).tolist()}


@pytest.mark.parametrize(
    "call",
    [
        lambda: g.getcell(5, 0),
        lambda: g.setcell(0, 0, 2),
        lambda: g.putcells([0, 1, 0, 4]),
        lambda: g.putcells([0, 1], 2**70),
        lambda: g.putcells([0, 1], 0, 0, 1, 0, 0, 1, "nor"),
        lambda: g.getcells([0, 0, 0, 1]),
        lambda: g.select([0, 0, 6, 1]),
        lambda: g.setrule("B9/S"),
        lambda: g.evolve(GLIDER, -1),
        lambda: g.open("missing.rle"),
        lambda: g.save("missing/a.rle", "rle"),
        lambda: g.paste(0, 0, "or"),
        lambda: g.setlayer(1),
        g.copy,
        g.dellayer,
    ],
)
def test_a_refusal_is_a_runtime_error_and_changes_nothing(call):
    g.putcells([0, 0, 50, 50])
    g.setrule("B3/S23:T10,8")
    with pytest.raises(RuntimeError):
        call()
    assert (everything(), g.getwidth(), g.getheight()) == ([0, 0], 10, 8)


def test_the_selection_turns_about_its_middle():
    g.putcells([0, 0, 1, 0, 3, 1, 9, 9, 2, 2])
    g.select([0, 0, 4, 2])
    g.rotate(0)
    assert (g.getselrect(), everything()) == ([1, -1, 2, 4], [2, -1, 2, 0, 1, 2, 9, 9])
    g.rotate(1)
    g.flip(0)
    g.flip(1)
    assert (g.getselrect(), everything()) == ([0, 0, 4, 2], [0, 0, 2, 1, 3, 1, 9, 9])
    g.clear(1)
    g.select([1, -5, 50, 50])
    g.shrink()
    assert (g.getselrect(), g.getpop()) == ([2, 1, 2, 1], "3")
    g.select([-9, 20, 7, 3])
    g.randfill(100)
    assert (g.getpop(), g.getrect()) == ("24", [-9, 0, 13, 23])


@pytest.mark.parametrize(
    ("where", "cells"), [(0, [1, 0, 1, 1, 10, 1, 11, 1, 12, 1]), (1, [11, 0, 0, 1, 1, 1, 2, 1, 11, 1, 11, 2])]
)
def test_one_side_of_the_selection_advances(where, cells):
    g.putcells(g.parse("$3o7b3o!"))
    g.select([0, 0, 3, 2])
    g.advance(where, 1)
    assert (everything(), g.getgen()) == (cells, "0")


@pytest.mark.parametrize(
    ("mode", "cells"),
    [("or", [10, 0, 11, 1, 12, 1]), ("copy", [11, 1, 12, 1]), ("and", [11, 1]), ("xor", [10, 0, 12, 1])],
)
def test_the_clipboard_keeps_its_dead_margin(mode, cells):
    g.putcells([1, 1, 2, 1, 10, 0, 11, 1])
    g.select([0, 0, 4, 3])
    g.cut()
    assert (g.getclipstr(), g.getclip()) == ("x = 4, y = 3, rule = B3/S23\n$b2o!\n", [4, 3, 1, 1, 2, 1])
    g.paste(10, 0, mode)
    assert everything() == cells


def test_clones_share_their_cells_and_duplicates_do_not():
    g.setrule("B36/S23")
    g.putcells(GLIDER)
    assert [g.clone(), g.duplicate(), g.addlayer()] == [1, 2, 3]
    g.setlayer(1)
    g.setcell(9, 9, 1)
    g.movelayer(3, 0)
    found = []
    for index in range(g.numlayers()):
        g.setlayer(index)
        found.append((g.getpop(), g.getrule()))
    assert found == [(population, "B36/S23") for population in "0665"]


def test_files_have_the_format_that_is_named():
    g.putcells(GLIDER, -7, 3)
    g.run(4)
    g.save("board.dat", "mc")
    g.store(g.transform(GLIDER, 5, 5), "list")
    assert (Path("board.dat").read_text()[:4], g.load("list")) == ("[M2]", GLIDER)
    g.new("")
    g.open("board.dat")
    assert (g.getrect(), g.getgen(), g.getname()) == ([-6, 4, 3, 3], "4", "board.dat")
    assert sorted(path.name for path in Path().iterdir()) == ["board.dat", "list"]


def test_a_rule_file_is_read_again_once_it_has_changed(tmp_path):
    g.setdir("rules", str(tmp_path))
    for states in 3, 4:
        table = (
            f"@RULE Own\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{states - 1}"
        )
        Path(g.getdir("rules") + "Own.rule").write_text(table)
        g.setrule("Own")
        assert (g.getalgo(), g.evolve([0, 0], 1)) == ("RuleLoader", [0, 0, states - 1])


def test_there_is_a_golly_only_while_a_script_runs():
    Path("inner.py").write_text("import golly\nassert __name__ != '__main__'\ngolly.setcell(0, 0, 1)")
    assert "golly" not in sys.modules
    g.open("inner.py")
    assert (g.getpop(), "golly" in sys.modules) == ("1", False)


def test_a_file_runs_as_in_golly_without_its_scripts_later_pastes(tmp_path):
    path = tmp_path / "a.rle"
    path.write_text("x = 3, y = 1\n3o!\n[[ PASTET 5 PASTE 2o$2o! 9 9 ]]")
    g.open(str(path))
    g.run(9)
    assert (g.getpop(), cw.Pattern(path).advanced(9).population) == ("3", 7)
