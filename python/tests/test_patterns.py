import copy
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import cellwright as cw
from cellwright import Pattern

GLIDER = Pattern.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])


def cells(pattern):
    return set(map(tuple, pattern.cells().tolist()))


def as_a_tree(pattern):
    pattern.save("tree.mc")
    return Pattern("tree.mc")


def test_each_kind_of_source():
    rle = "x = 3, y = 3\nbo$2bo$3o!"
    Path("g").write_text(rle)
    for source in "glider", rle, "bo$2bo$3o!", rle.encode(), "g", Path("g"), GLIDER, np.asarray(GLIDER):
        assert Pattern(source).at(0, 0) == GLIDER
    assert Pattern("xq4_153").population == 5
    assert Pattern("C1/k_cellwright0/b3s23").population == 130
    assert Pattern("glider", rule="HighLife").rule == "B36/S23"
    assert Pattern(cw.Soup(0.5, seed=1, shape=(3, 90))).bounds.height == 3
    assert (Pattern().population, Pattern().bounds, bool(Pattern())) == (0, None, False)
    board = cw.Simulation(GLIDER.moved(-5, -5), rule="HighLife")
    assert Pattern(board) == board.to_pattern()
    assert Pattern(np.ones((4, 6), int), "B3/S23:T6,4").advanced(0).population == 24
    assert Pattern("long boat").population == 7
    assert "glider" in cw.pattern_names()


def test_moves_and_turns(soup):
    pattern = Pattern(soup).moved(-5, 9)
    for form in pattern, as_a_tree(pattern):
        for changed, move in [
            (form.moved(3, -70), lambda x, y: (x + 3, y - 70)),
            (form.rotated(), lambda x, y: (-y, x)),
            (form.rotated(2), lambda x, y: (-x, -y)),
            (form.rotated(-1), lambda x, y: (y, -x)),
            (form.rotated(4), lambda x, y: (x, y)),
            (form.flipped_left_right(), lambda x, y: (-x, y)),
            (form.flipped_top_bottom(), lambda x, y: (x, -y)),
        ]:
            assert cells(changed) == {move(x, y) for x, y in cells(pattern)}


@pytest.mark.parametrize("operator", ["__or__", "__and__", "__sub__", "__xor__"])
def test_patterns_combine_as_sets_do(soup, operator):
    one, other = Pattern(soup), Pattern(soup, "LifeHistory").moved(17, -3)
    wanted = getattr(cells(one), operator)(cells(other))
    for left in one, as_a_tree(one):
        for right in other, as_a_tree(other):
            assert getattr(left, operator)(right) == Pattern.from_cells(wanted)


def test_equal_patterns_hash_alike():
    forms = [GLIDER, as_a_tree(GLIDER), GLIDER.advanced(4).moved(-1, -1), GLIDER.rotated().rotated(3)]
    assert len(set(forms)) == 1
    assert len({GLIDER, GLIDER.moved(1, 0), GLIDER.advanced(), Pattern(GLIDER, "HighLife")}) == 4
    assert GLIDER != "glider"
    odd = Pattern(GLIDER, "B03/S23").advanced()
    assert odd != Pattern.from_cells(odd.cells(), odd.rule)


def test_find():
    scene = GLIDER.moved(100, -4) | GLIDER.rotated().moved(9, 9) | GLIDER | Pattern.from_cells([(3, 3)])
    assert scene.find(GLIDER) == [(100, -4)]
    assert scene.find(GLIDER, isolated=False) == [(100, -4), (0, 0)]


def test_states_survive():
    wire = Pattern.from_cells([(0, 0, 2), (1, 0, 1), (2, 0, 3)], "WireWorld")
    assert wire.advanced().cells(states=True).tolist() == [[0, 0, 3], [1, 0, 2], [2, 0, 1]]
    assert_array_equal(np.asarray(wire), [[2, 1, 3]])
    assert wire.find([[1, 3]], isolated=False) == [(1, 0)]


def test_counts_are_integers_however_large():
    later = Pattern("max").advanced(10**15)
    assert later.population > 2**64
    assert (later.generation, Pattern("beehive").advanced(2**100).generation) == (10**15, 2**100)
    assert len({later, pickle.loads(pickle.dumps(later))}) == 1


def test_a_pickle_keeps_everything():
    Path("Fade.rule").write_text("@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n200001\n")
    faded = Pattern([[2]], "Fade.rule")
    gun = Pattern("gosper-gun").advanced(7).moved(-(2**50), 3)
    pickles = [(pattern, pickle.dumps(pattern)) for pattern in (faded, gun, as_a_tree(gun), Pattern())]
    Path("Fade.rule").unlink()
    for pattern, pickled in pickles:
        loaded = pickle.loads(pickled)
        assert (loaded, loaded.name, loaded.generation) == (pattern, pattern.name, pattern.generation)
        assert loaded.advanced() == pattern.advanced()
    board = cw.Simulation(cw.Soup(seed=1), shape=(30, 41), edges="klein")
    twin = copy.deepcopy(board)
    board.advance(50), twin.advance(50)
    assert (twin.digest, twin.rule) == (board.digest, board.rule)


def test_a_pickle_of_the_first_version_loads():
    pickled = (Path(__file__).parent / "glider-1.pickle").read_bytes()
    assert pickle.loads(pickled) == GLIDER


def test_identify():
    table = pd.DataFrame([Pattern(name).identify(500) for name in ("glider", "gosper-gun", "r-pentomino")])
    assert table["kind"].tolist()[:2] == ["spaceship", "gun"]
    assert table["period"].tolist()[:2] == [4, 30]
    assert table.iloc[2].isna().all()
    assert (table["apgcode"][0], table["displacement"][0]) == ("xq4_153", (1, 1))


def test_saving():
    for name in "a.rle", "a.mc.gz", "a.cwb", "a.png":
        GLIDER.save(name)
        assert Pattern(name).at(0, 0) == GLIDER
    assert Pattern(GLIDER.to_rle()) == GLIDER
    with pytest.warns(RuntimeWarning, match="rule") as warnings:
        Pattern(GLIDER, "HighLife").save("a.csv")
    assert warnings[0].filename == __file__
    with pytest.warns(RuntimeWarning, match="beyond the board"):
        cw.Simulation("gosper-gun", shape=5)
