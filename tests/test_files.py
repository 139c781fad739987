"""Users' files give the same network however they were saved, or a message that names the cause."""

import gzip

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

import spikeflow as sf

EDGES = [(1, 2, 0.5), (1, 10, -1.25), (2, 10, 2.0), (10, 11, 0.75), (11, 40, 1.5), (40, 41, 3.0)]
LABELS = ["1", "2", "10", "11", "40", "41"]
MATRIX = np.zeros((6, 6))
for _u, _v, _w in EDGES:
    MATRIX[LABELS.index(str(_u)), LABELS.index(str(_v))] = _w
MATRIX += MATRIX.T


def lines(template, rows=EDGES):
    return "".join(template.format(*row) for row in rows)


CSV = lines("{},{},{}\n")
EDGE_LISTS = {
    "plain": CSV,
    "header": "source,target,weight\n" + CSV,
    "other header": "Neuron One, Neuron Two, Synapses\n" + CSV,
    "windows": "\ufeffSource,Target,Weight\r\n" + CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "semicolons": "from;to;w\n" + CSV.replace(",", ";").replace(".", ","),
    "tabs": CSV.replace(",", "\t"),
    "aligned": "# a comment, with commas, too\n" + lines("  {:4}  {:4} {}\n% more\n"),
    "spreadsheet": "My network,,,\n,,,\nsource,target,weight,\n" + lines("{},{},{},\n") + ",,,\n",
    "title": "Measured in the spring, by us\n\n" + CSV,
    "quoted": lines('"{}","{}","{}"\n').replace("-", "−"),
    "reordered": ",weight,type,target,source\n" + lines("7,{2},Undirected,{1},{0}\n"),
    "both directions and loops": CSV + lines("{1},{0},{2}\n") + "2,2,9\n1,40,0\n",
    "reversed rows": lines("{},{},{}\n", EDGES[::-1]),
}


def read(tmp_path, text, name="net.csv", **options):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return sf.read_network(tmp_path / name, **options)


@pytest.mark.parametrize("form", EDGE_LISTS)
def test_edge_lists(tmp_path, form):
    network = read(tmp_path, EDGE_LISTS[form])
    assert network.labels == LABELS and (network.weights.toarray() == MATRIX).all()


FRAME, TABLE = (
    pd.DataFrame(MATRIX, LABELS, LABELS),
    pd.DataFrame(EDGES, columns=["source", "target", "weight"]),
)
SAVERS = {
    "a.txt": lambda path: np.savetxt(path, MATRIX),
    "labelled.csv": FRAME.to_csv,
    "headed.csv": lambda path: FRAME.to_csv(path, index=False),
    "edges.txt": lambda path: np.savetxt(path, EDGES),
    "shuffled.csv": FRAME[LABELS[::-1]].to_csv,
    "a.npy": lambda path: np.save(path, MATRIX),
    "edges.npy": lambda path: np.save(path, np.array(EDGES)),
    "dense.npz": lambda path: np.savez(path, w=MATRIX, ids=np.arange(6)),
    "sparse.npz": lambda path: sp.save_npz(path, sp.csr_array(MATRIX)),
    "a.mat": lambda path: scipy.io.savemat(path, {"W": MATRIX, "n": 6}),
    "SPARSE.MAT": lambda path: scipy.io.savemat(path, {"W": sp.csc_array(MATRIX)}, appendmat=False),
    "a.mtx": lambda path: scipy.io.mmwrite(path, sp.coo_array(MATRIX), symmetry="symmetric"),
    "a.parquet": TABLE.to_parquet,
    "a.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV.encode())),
}


@pytest.mark.parametrize("name", SAVERS)
def test_formats(tmp_path, name):
    SAVERS[name](tmp_path / name)
    assert (sf.read_network(tmp_path / name).weights.toarray() == MATRIX).all()


def test_text_labels_and_the_log(tmp_path, caplog):
    caplog.set_level("INFO", "spikeflow")
    network = read(tmp_path, 'NA,"left, V1"\n"left, V1",NA\nNA,é\nz,z\n')
    assert network.labels == ["left, V1", "NA", "z", "é"]
    assert read(tmp_path, "from,to\nA,a\n1,01\n", verbatim=True).labels == ["01", "1", "A", "a"]
    assert network.reading in caplog.text and "4 nodes and 2 edges" in network.reading
    assert "dropped 1 self-loop; merged the two directions of 1 pair" in network.reading
    assert read(tmp_path, "pre,post\na,b\nb,c\n").labels == ["a", "b", "c"]
    assert read(tmp_path, "x1,x2\na,b\nb,c\n", header=False).labels == ["a", "b", "c", "x1", "x2"]


def test_missing_weights_are_drawn(tmp_path):
    chain = lines("{} {}\n", [(i, i + 1) for i in range(3000)])
    assert read(tmp_path, chain, weight_sd=4).upper_weights.std() == pytest.approx(4, rel=0.05)
    assert len(set(read(tmp_path, "0 1 1\n1 0 1\n1 1 0\n", format="matrix").upper_weights)) == 3


def test_a_correlation_matrix_needs_a_threshold(tmp_path):
    correlation = np.corrcoef(np.random.default_rng(0).normal(size=(20, 10)))
    np.save(tmp_path / "r.npy", correlation + np.diag(np.full(20, np.nan)))
    with pytest.raises(ValueError, match=r"100% of all pairs.*`threshold`"):
        sf.read_network(tmp_path / "r.npy")
    for absolute, values in ((False, correlation), (True, abs(correlation))):
        network = sf.read_network(tmp_path / "r.npy", threshold=0.4, absolute=absolute)
        assert network.weights.nnz == (values >= 0.4).sum() - 20


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\nb,0,0.5\na,0,0\nc,900,0\n",
        "Y;X;ID\n0;0;a\n0,5;0;b\n0;900;c\n",
        "a 0 0\nb 0 .5\nc 900 0\n",
    ],
)
def test_coordinates(tmp_path, text):
    network = read(tmp_path, text, format="coordinates")
    assert network.labels == ["a", "b", "c"] and network.positions.tolist() == [
        [0, 0, 0],
        [0, 0.5, 0],
        [900, 0, 0],
    ]
    assert np.transpose(network.weights.nonzero()).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV + "\n3,4,NaN\n", "line 8: the weight is missing"),
        (CSV + "3,4,\n", "line 7: the weight is missing"),
        (CSV + "3,4,big\n", "line 7: the weight 'big' is not a number"),
        (CSV + "3,,1\n", "line 7: a node's label is missing"),
        (CSV + "3,4\n", "line 7: '3,4' has 2 column"),
        ("3,4\n" + CSV, "line 1: '3,4' has 2 column"),
        ("1,2\n2,3\n3,n/a\n4,5\n", "line 3: the node 'n/a' is not a number"),
        ("from,to\nAVAL,b\nb,aval\nc,b\n", "line 3: 'aval' and 'AVAL' may be one node or two"),
        (CSV + "01,4,1\n", "line .*may be one node or two"),
        ("1;2;1,234\n2;3;5\n3;4;7\n4;5;1\n", "line 1: the comma"),
        ("0,1,1\n1,0,1\n1,1,0\n", "could be a matrix or an edge list; set `format"),
        ("0 1 0 0\n1 0 0 inf\n0 0 0 0\n0 0 0 0\n", "row 2, column 4: the weight is infinite"),
        (",1,2,3,4\n,,5,6,7\n,,,8,9\n,,,,1\n,,,,\n", "padding or nodes without edges"),
        ("a,b\n#c,d\nb,e\n", "line 2: '#c' could start a comment or be a node"),
        ("id,left,right\n7,1,2\n8,2,3\n9,3,4\n5,4,5\n", "could number the rows or be"),
        ("from,to,year,km\n" + lines("{},{},1999,{}\n"), "the weight could be 'year', 'km'"),
        ("7.20576E+17,1\n1,2\n2,3\n3,4\n", "line 1: .* has lost its last digits"),
        (",a,b,c,d\na,0,1,0,0\nb,1,0,0,0\nc,0,0,0,1\ne,0,0,1,0\n", "differ: d, e"),
        ("cat,dog\na,b\nb,c\n", "line 1: 'cat, dog' could be a header or an edge"),
        ("source,target\na,b\nsource,target\nb,c\n", "could be a header or an edge"),
        ("1,2\n2,3\n3,4\n4,5\nsource,target\n5,6\n", "line 5"),
        ("x,y\n" + lines("{},{}\n"), "format: coordinates"),
        ("0.5,1.5\n2.5,1\n3.25,7\n4,1\n", "format: coordinates"),
        ("1,2,3,4,5\n6,7,8,9,1\n", "neither a square matrix nor"),
        ("1;2;1.250\n2;3;5\n3;4;7\n4;5;1\n", "line 1: the point .* decimals or thousands"),
        (".1,.2,.3,.4\n" * 5, "entries of a matrix that is not square"),
        ("pre,weight,type\na,1,chem\n", "set `columns`"),
        ("0,1,2\n" + CSV, "'0, 1, 2' could be a header or an edge"),
        ("source,target\n", "no data below"),
        ("# nothing\n", "no data"),
        ("1\n2\n", "one column"),
        (CSV.encode("utf-16"), "UTF-8"),
    ],
)
def test_messages_name_the_file_the_place_and_the_mend(tmp_path, text, message):
    with pytest.raises(ValueError, match=rf"net.csv: .*{message}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "suffix",
    ["npy", "npz", "mat", "mtx", "parquet", "csv.gz", "xlsx", "graphml", "gml", "gexf", "zip"],
)
def test_damaged_files(tmp_path, suffix):
    name = f"a.{suffix}"
    with pytest.raises(ValueError, match=f"{name}: "):
        read(tmp_path, "not what the name says", name)


def test_several_arrays_need_a_choice(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"W": MATRIX, "D": 2 * MATRIX})
    with pytest.raises(ValueError, match=r"`variable`.*D, W"):
        sf.read_network(tmp_path / "a.mat")
    assert sf.read_network(tmp_path / "a.mat", variable="D").weights.max() == 6
