"""Directions, published tables, selection, weights and regions."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io

import spikeflow as sf
from spikeflow.basics.errors import InputError
from spikeflow.user_files import graphml
from spikeflow.user_files.motion import require_motion


@pytest.fixture
def read(tmp_path):
    def read(text, name="net.csv", **options):
        (tmp_path / name).write_text(text)
        return sf.read_network(tmp_path / name, **options)

    return read


def edges(network):
    """Each edge's labels, joined, with its weight."""
    upper = network.weights.tocoo()
    return {
        network.labels[u] + network.labels[v]: weight
        for u, v, weight in zip(upper.row, upper.col, upper.data, strict=True)
        if u < v
    }


ARCS = "source,target,weight\na,b,3\nb,a,1\na,b,2\nc,b,-4\nc,d,1\n"
MIRRORED = "source,target,weight\na,b,3\nb,a,3\nb,c,2\nc,b,2\n"


@pytest.mark.parametrize(
    ("text", "options", "expected", "directed"),
    [
        (ARCS, {}, {"ab": 6, "bc": -4, "cd": 1}, True),
        (ARCS, {"symmetrize": "mean"}, {"ab": 3, "bc": -2, "cd": 0.5}, True),
        (ARCS, {"symmetrize": "max"}, {"ab": 5, "bc": -4, "cd": 1}, True),
        (ARCS, {"directed": False}, {"ab": 6, "bc": -4, "cd": 1}, False),
        (MIRRORED, {}, {"ab": 3, "bc": 2}, False),
        (MIRRORED, {"directed": True}, {"ab": 6, "bc": 4}, True),
        (MIRRORED + "c,d,7\n", {}, {"ab": 3, "bc": 2, "cd": 7}, True),
        ("0 2 0 0\n0 0 3 0\n0 0 0 0\n0 0 0 0\n", {}, {"01": 2, "12": 3}, False),
        ("0 .4321 0 0\n.4322 0 0 0\n0 0 0 0\n0 0 0 0\n", {}, {"01": 0.4322}, False),
        ("0 4321 0 0\n4322 0 0 0\n0 0 0 0\n0 0 0 0\n", {}, {"01": 8643}, True),
        ("pre_root_id,post_root_id,neuropil,syn_count\n1,2,A,5\n1,2,B,5\n", {}, {"12": 10}, True),
        ("bodyId_pre,bodyId_post,roi,weight\n2,1,A,5\n2,3,A,6\n", {}, {"12": 5, "23": 6}, True),
        ("id,size,pre_pt_root_id,post_pt_root_id\n7,90,1,2\n8,80,1,2\n", {}, {"12": 2}, True),
        (
            "Neuron 1,Neuron 2,Type,Nbr\nA,B,S,2\nB,A,R,2\na,B,Sp,1\nB,NMJ,NMJ,9\nB,C,S,4\n",
            {},
            {"AB": 3, "BC": 4},
            True,
        ),
        ("% asym posweighted\n1 2 3 999\n2\t1 4 999\n", {}, {"12": 7}, True),
        ("% bip posweighted\n1 1 3\n", {}, {"left 1right 1": 3}, False),
        ("1 2 0,5\n2 3 1,25\n", {}, {"12": 0.5, "23": 1.25}, False),
        ("from,to,w\na,#b,1\n#b,c,2\n# note,on,this\n", {}, {"#ba": 1, "#bc": 2}, False),
        ("from,to,w\na,b,1\n#a,c,2\n", {}, {"ab": 1}, False),
        ("from,to,w\na,b,1\n#z,b,2\n", {"comments": False}, {"ab": 1, "#zb": 2}, False),
        ("c1,c2,5\nc3,c4,6\n", {}, {"c1c2": 5, "c3c4": 6}, False),
        ("k:p:q:n\nz:a:b:2\n", {"separator": ":", "columns": "p,q,n"}, {"ab": 2}, False),
        ("9 1 2 5\n9 2 3 6\n", {"columns": [2, 3, 4]}, {"12": 5, "23": 6}, False),
    ],
)
def test_edges_and_directions(read, text, options, expected, directed):
    network = read(text, **options)
    assert edges(network) == expected and not network.weights_drawn
    assert (network.directed is not None) == directed


def test_directions_are_kept_only_for_surviving_edges(read):
    directed = read(ARCS, threshold=2, absolute=True).directed
    assert dict(directed.todok()) == {(0, 1): 5, (1, 0): 1, (2, 1): -4}


def test_a_matrix_with_numbers_for_labels_or_a_region_without_data(read):
    matrix = np.diag([5.0, 2, 7, 3, 4], 1)
    matrix += matrix.T
    text = pd.DataFrame(matrix, range(1, 7), range(1, 7)).to_csv(index_label="0")
    assert edges(read(text)) == {"12": 5, "23": 2, "34": 7, "45": 3, "56": 4}
    distances = abs(np.subtract.outer(range(6), range(6)))
    assert len(read(pd.DataFrame(distances).to_csv(index=False, header=False), keep=1).labels) == 6
    matrix[0] = matrix[:, 0] = np.nan
    network = read(pd.DataFrame(matrix).to_csv(index=False, header=False, na_rep="n/a"))
    assert len(network.labels) == 6 and "kept 1 node without data" in network.reading
    assert edges(network) == {"12": 2, "23": 7, "34": 3, "45": 4}


def test_a_wide_matrix_is_kept_as_numbers(read):
    matrix = np.diag(np.arange(2, 1003), 1)
    names = [f"r{k}" for k in range(len(matrix))]
    rows = [",".join(map(str, row)) for row in matrix.tolist()]
    labelled = [",".join(["", *names]), *map(",".join, zip(names, rows, strict=True))]
    for lines in (rows, labelled):
        assert read("\n".join(lines)).upper_weights.tolist() == list(range(2, 1003))


def test_quirks_of_graph_files(read):
    mtx = "%%MatrixMarket matrix coordinate integer symmetric\n4 4 3\n2 1 5\n2 1 5\n3 2 4\n"
    assert edges(read(mtx, "a.mtx")) == {"01": 5, "12": 4}
    pajek = read('*Vertices 4\n1 "a b"\n2 "a b"\n*Arcs\n1 2 3\n*Edgeslist\n3 1 2\n', "a.net")
    assert pajek.labels == ["a b", "a b (2)", "3", "4"] and pajek.directed.nnz == 5
    gml = "graph [ node [ id 1 ] node [ id 2 ]" + " edge [ source 1 target 2 value 3 ]" * 2 + " ]"
    assert edges(read(gml, "a.gml")) == {"12": 3}
    assert len(edges(read("a b c\nb d\ne\n", "a.adjlist"))) == 3
    graph = nx.Graph([(1, 2, {"number_of_fibers": 0.5, "length": 9.0})])
    for node, name in ((1, "left"), (2, "right")):
        graph.add_node(node, dn_name=name, dn_position_x=node, dn_position_y=0, dn_position_z=7)
    network = read("\n".join(nx.generate_graphml(graph)).replace("double", "int"), "a.graphml")
    assert edges(network) == {"leftright": 0.5}
    assert network.positions.tolist() == [[1, 0, 7], [2, 0, 7]]


def test_our_export_is_read_back_whatever_its_labels(tmp_path, monkeypatch):
    folder = tmp_path / "run" / "threshold=1"
    folder.mkdir(parents=True)
    for file in (folder / "graph.parquet", folder.parent / "flow.parquet"):
        file.touch()
    columns = {"charge": [1, 2, 3], "source": [0, 1], "target": [1, 2], "forward": [4, 5]}
    columns |= {"backward": [0, 1], "weight": [-0.5, 2.0]}
    stored = {
        "folder": folder,
        "inputs": {"graph": None},
        "labels": ["a\uffff\ufffe\x01", "<b&", "c\rd"],
        "positions": np.eye(3),
    }
    monkeypatch.setattr(graphml, "load", lambda _: type("Stored", (), stored))
    monkeypatch.setattr(graphml, "read_array", lambda _, name: np.array(columns[name]))
    kept = [np.array(each) for each in ([0, 1], [1, 2], [4, 6])]
    monkeypatch.setattr(graphml, "read_arrays", lambda *_: ({}, kept))
    sf.write_graphml(folder, tmp_path / "a.graphml")
    network = sf.read_network(tmp_path / "a.graphml")
    assert network.labels == ["a\ufffd\ufffd\ufffd", "<b&", "c\rd"]
    assert network.upper_weights.tolist() == [-0.5, 2] and (network.positions == np.eye(3)).all()


def test_keep_takes_the_strongest_and_draws_among_ties(tmp_path, read):
    correlation = np.corrcoef(np.random.default_rng(0).normal(size=(30, 9)))
    np.save(tmp_path / "r.npy", correlation)
    upper = correlation[np.triu_indices(30, 1)]
    for absolute, rank in ((False, np.positive), (True, np.abs)):
        kept = sf.read_network(tmp_path / "r.npy", keep=0.2, absolute=absolute).upper_weights
        assert np.sort(rank(kept)) == pytest.approx(np.sort(rank(upper))[-87:])
    star = "0 1 9\n" + "".join(f"0 {leaf} 2\n" for leaf in range(2, 10))
    draws = [edges(read(star, keep=3 / 45, seed=seed)) for seed in range(40)]
    assert all(len(draw) == 3 and draw["01"] == 9 for draw in draws)
    assert len(set().union(*draws)) == 9 and draws[5] == edges(read(star, keep=3 / 45, seed=5))
    assert "36 edges fewer than `keep`" in read(star, keep=1).reading


def test_weights_are_replaced_only_on_request(read):
    chain = "".join(f"{k} {k + 1} {k + 2}\n" for k in range(400))
    given, signed, drawn = (read(chain, weights=way) for way in ("given", "signed", "drawn"))
    assert (abs(signed.upper_weights) == given.upper_weights).all() and not signed.weights_drawn
    assert 160 < (signed.upper_weights < 0).sum() < 240
    bare = "".join(f"{k} {k + 1}\n" for k in range(400))
    assert drawn.weights_drawn and (drawn.upper_weights == read(bare).upper_weights).all()
    ones = read("0 1 .5 0\n1 0 1 0\n.5 1 0 0\n0 0 0 0\n", threshold=1)
    assert ones.upper_weights.tolist() == [1, 1]
    with pytest.raises(InputError, match="needs weights"):
        read(bare, weights="given")
    unclear = "from,to,year,km\na,b,1999,3\n"
    assert read(unclear, measure_only=True).weights_drawn
    assert edges(read(unclear, columns={"weight": "km"})) == {"ab": 3}


@pytest.mark.parametrize("beta", [0, 0.1, 100, "inf"])
@pytest.mark.parametrize(("last", "charge_sd"), [(1, 0), (-0.5, 0), (-3, 0), (1, 3), (1, 0.01)])
def test_motion_is_refused_exactly_when_a_run_would_not_move(read, beta, last, charge_sd):
    network = read(f"1 2 1\n2 3 1\n3 4 1\n4 5 1\n5 1 2\n5 6 {last}\n", keep=1)
    start = {"beta": float(beta), "charge": 9, "charge_sd": charge_sd}
    if sf.simulate(network.weights, **start, iterations=2000, threads=1).flow.sum():
        require_motion(network, **start)
    else:
        with pytest.raises(InputError, match=r"positive.*`weights: drawn`.*`weights: signed`"):
            require_motion(network, **start)


def test_motion_depends_on_the_end_of_the_run_and_needs_charge(read):
    network, start = read("1 2 1\n2 3 1\n"), {"beta": 3, "charge": 9, "charge_sd": 0}
    require_motion(network, **start, iterations=10**6)
    for change in ({"iterations": "frozen"}, {"charge": 0, "beta": 0}):
        with pytest.raises(InputError, match="nothing can move"):
            require_motion(network, **start | change)


SQUARE = "0 2 0 0\n2 0 3 0\n0 3 0 4\n0 0 4 0\n"
ATLAS = "name,x,y,z\nd,1,0,0\nb,2,0,0\na,3,0,0\nc,4,0,0\n"


def test_regions_stay_aligned_with_a_matrix_and_are_matched_to_named_nodes(tmp_path, read):
    atlas = tmp_path / "atlas.csv"
    atlas.write_text(ATLAS)
    network = read(SQUARE, coordinates=atlas)
    assert edges(network) == {"db": 2, "ba": 3, "ac": 4}
    assert network.positions[:, 0].tolist() == [1, 2, 3, 4]
    assert read("a b 1\nb d 2\n", coordinates=atlas).positions[:, 0].tolist() == [3, 2, 1]
    assert read("1 4\n4 2\n2 1\n1 1\n", coordinates=atlas).positions[:, 0].tolist() == [1, 2, 4]
    scipy.io.savemat(tmp_path / "xyz.mat", {"xyz": np.arange(12).reshape(4, 3)})
    assert read(SQUARE, coordinates=tmp_path / "xyz.mat").positions[3].tolist() == [9, 10, 11]
    for text, message in (
        ("a b 1\nb e 2\n", "no row is called e"),
        ("1 2 5\n2 3 5\n", "from 0 or from 1"),
        ("0 2 0 0 0\n" + "0 0 0 0 0\n" * 4, "4 regions for the graph's 5 nodes"),
    ):
        with pytest.raises(InputError, match=f"atlas.csv: .*{message}"):
            read(text, coordinates=atlas)


@pytest.mark.parametrize(
    "text",
    [
        "Left d\nLeft b\nRight a\nRight c\n",
        "label\nLeft d\nLeft b\nRight a\nRight c\n",
        "Left d,Left b,Right a,Right c\n",
        "index\tname\tcolor\n1\tLeft d\t#f\n2\tLeft b\t#f\n3\tRight a\t#f\n4\tRight c\t#f\n",
        '1 "Left d" 7\n2 "Left b" 7\n3 "Right a" 7\n4 "Right c" 7\n',
    ],
)
def test_files_of_labels(tmp_path, read, text):
    (tmp_path / "names.txt").write_text(text)
    network = read(SQUARE, labels=tmp_path / "names.txt")
    assert network.labels == ["Left d", "Left b", "Right a", "Right c"]
    order = ["Right c", "Left d", "Left b", "Right a"]
    named = read(",".join(order) + "\n" + SQUARE.replace(" ", ","), labels=tmp_path / "names.txt")
    assert named.labels == order


def test_coordinates_in_millimetres_need_a_scale(read):
    points = np.random.default_rng(0).integers(-70, 70, (100, 3))
    text = "".join(f"{x} {y} {z} 1 1 -\n" for x, y, z in points)
    with pytest.raises(InputError, match=r"100 neurons get only .* such as `scale: 4\d`"):
        read(text, "atlas.node")
    network = read(text, "atlas.node", scale=40, seed=3)
    assert (network.weights != sf.wire(points / 40, seed=3).weights).nnz == 0
    assert (network.positions == points).all()
    assert read(ATLAS.replace("a,3", "d,3")).labels == ["d", "b", "d (2)", "c"]
