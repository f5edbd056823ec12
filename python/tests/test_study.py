import json
import subprocess
import sys

import pandas as pd
import pytest

import cellwright as cw


def command(arguments):
    return json.loads(subprocess.check_output([sys.executable, "-m", "cellwright", *arguments.split(), "--json"]))


def test_settling_and_the_census():
    board = cw.Simulation("r-pentomino")
    assert board.settle(100) == {"stable_at": None, "period": None, "spaceships": None}
    assert cw.Pattern("r-pentomino").settle() == {"stable_at": 1103, "period": 2, "spaceships": 6}
    table = pd.DataFrame(board.census())
    assert table.head(2).values.tolist() == [["xs4_33", "block", 8], ["xq4_153", "glider", 6]]
    young = cw.Pattern("r-pentomino").census(0)
    assert (young, young.unsettled) == ([{"apgcode": None, "name": "unclassified", "count": 1}], 1)


def test_a_soup_is_the_commands():
    board = cw.Simulation(cw.Soup(0.3, seed=7), shape=(40, 90), edges="wrap", rule="HighLife")
    board.advance(20)
    assert (
        board.digest == command("run --size 90x40 --edges wrap --rule HighLife --density .3 --seed 7 -g 20")["digest"]
    )


def test_a_search_is_the_commands_and_can_go_on():
    search, wanted = cw.Search("D2_x", root="k_a"), command("census --symmetry D2_x --root k_a --soups 200")
    assert search.run(50).boards == 50
    table = pd.DataFrame(search.run(200)).set_index("apgcode")
    assert (table["count"].to_dict(), table["soups"].to_dict()) == (wanted["objects"], wanted["samples"])
    assert (search.longest_lived, search.latest_to_die) == (wanted["longest_lived"], wanted["latest_to_die"])
    assert (cw.Search().verdict, search.verdict) == (None, "settles")


def test_a_search_of_seeded_soups_names_them():
    search = cw.Search(cw.Soup(0.5, seed=100, shape=12))
    rarest = search.run(40)[-1]
    assert rarest["apgcode"] in [row["apgcode"] for row in cw.Pattern(rarest["soups"][0]).census()]
    record = search.longest_lived[0]
    assert cw.Pattern(record["soup"]).settle()["stable_at"] == record["generations"]


def test_a_sweep_gives_the_rows_of_its_file():
    trials = cw.sweep(30, rules=["Life", "HighLife"], densities=(0.2, 0.5), seeds=3, shape=(20, 50), file="s.csv")
    columns = ["rule", "soup", "density", "seed", "population", "digest"]
    pd.testing.assert_frame_equal(pd.DataFrame(trials)[columns], pd.read_csv("s.csv")[columns])
    assert list(trials[0]) == list(cw.Trial.__annotations__)
    board = cw.Simulation(cw.Soup(0.5, seed=3), shape=(20, 50), rule="HighLife")
    board.advance(30)
    assert (len(trials), trials[-1]["digest"]) == (12, f"0x{board.digest}")
    assert cw.sweep(0)[0]["soup"] == "256x256"


def test_identify_knows_the_edges_and_its_codes_open():
    assert cw.Pattern("glider", "B3/S23:P30,30").identify()["lasts_until"] == 52
    assert cw.Pattern("xq1_11_66_22", "345/2/4").identify()["apgcode"] == "xq1_11_66_22"


def test_a_vast_tree_is_answered_or_refused():
    nodes = "".join(f"{level} {f'{level - 3} ' * 4}\n" for level in range(4, 61))
    blocks = cw.Pattern(f"[M2]\n**$**$\n{nodes}")
    assert blocks.settle() == {"stable_at": 0, "period": 1, "spaceships": 0}
    for call in blocks.census, blocks.identify, blocks.cells, blocks.to_rle, lambda: blocks.find("block"):
        with pytest.raises((ValueError, MemoryError)):
            call()
