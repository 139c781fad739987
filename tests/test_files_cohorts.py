"""Options, cohorts and the `measure` command."""

import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.io

import spikeflow as sf
from spikeflow.basics.errors import InputError
from spikeflow.cli import main
from spikeflow.user_files.cohorts import expand
from spikeflow.user_files.options import checked_options, companion_files

STACK = np.array([np.corrcoef(np.random.default_rng(k).normal(size=(8, 9))) for k in range(3)])


@pytest.fixture(autouse=True)
def subjects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, matrix in zip((1, 2, 10), STACK, strict=True):
        (tmp_path / f"s{number}").mkdir()
        for name in (f"sub-{number}_r.txt", f"s{number}/r.txt"):
            np.savetxt(name, matrix)


def names(**entry):
    return [member.name for member in expand(entry, "compare")]


def test_options_are_canonical(tmp_path):
    given = {"Keep": "0.10", "absolute": "no", "separator": "tab", "columns": "x=a,y=2"}
    options = checked_options(given | {"labels": tmp_path / "s1/r.txt"}, "here")
    assert json.loads(json.dumps(options)) == {
        "keep": 0.1,
        "labels": companion_files(options)[0],
        "columns": {"coordinates": ["a", "2"]},
        "separator": "\t",
    }
    for wrong in ({"keep": 10}, {"keep": 0.1, "threshold": 1}, {"labels": "no"}, {"subject": 0}):
        with pytest.raises(InputError, match=r"^here: "):
            checked_options(wrong, "here")


def test_globs_and_lists(tmp_path):
    assert names(file="sub-*") == ["sub-1_r", "sub-2_r", "sub-10_r"]
    assert names(file="s*/r.txt", name="rest") == ["rest-s1", "rest-s2", "rest-s10"]
    assert names(file="sub-*", subject=["sub-1", 10]) == ["sub-1_r", "sub-10_r"]
    assert names(file="s1/r.txt", keep="0.1..0.2:0.1") == ["r-keep0.1", "r-keep0.2"]
    (tmp_path / "sub-[12]_r.txt").write_text("x,y,z\n1,2,3\n")
    (literal,) = expand("sub-[12]_r.txt", "networks")
    assert literal.options == {"file": "sub-[12]_r.txt", "format": "coordinates"}
    for entry in ({"file": "none*"}, {"file": []}, {"file": "s*/r.txt", "subject": 3}):
        with pytest.raises(InputError, match="compare: there is no"):
            names(**entry)


def test_expanding_text_files_imports_no_numerical_library():
    code = "import sys; from spikeflow.user_files.cohorts import expand; expand('sub-*', '')"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'numpy' not in sys.modules"], check=True)


@pytest.mark.parametrize("file", ["first.npy", "last.mat", "cells.mat"])
def test_stacks(file):
    cells = np.empty(3, object)
    cells[:] = list(STACK)
    np.save("first.npy", STACK)
    scipy.io.savemat("last.mat", {"r": np.moveaxis(STACK, 0, 2)})
    scipy.io.savemat("cells.mat", {"r": cells})
    members = expand({"file": file, "subject": "2..3", "threshold": 0.1}, "compare")
    assert [member.subject for member in members] == ["2", "3"] and len(names(file=file)) == 3
    upper = STACK[2][np.triu_indices(8, 1)]
    assert sf.read_network(**members[1].options).upper_weights == pytest.approx(upper[upper >= 0.1])
    with pytest.raises(InputError, match="stack of 3 matrices; set `subject`"):
        sf.read_network(file)


def test_measure_prints_lines_for_one_graph_and_a_table_for_several(monkeypatch, capsys):
    def measure(*arguments):
        monkeypatch.setattr(sys, "argv", ["spikeflow", "measure", *arguments])
        main()
        return capsys.readouterr().out

    one = dict(map(str.split, measure("sub-2_r.txt", "--keep", "0.5").splitlines()))
    table = pd.read_csv(io.StringIO(measure("sub-*", "--keep", "0.25,0.5")), sep="\t")
    assert table.edges.tolist() == [7, 14] * 3 and table.subject[3] == "sub-2_r"
    assert table.clustering[3] == float(one["clustering"]) and one["neurons"] == "8"
