"""A random graph, written by NetworkX, pandas or SciPy in any format, is read back as it was."""

import zipfile

import h5py
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

import spikeflow as sf

NAMINGS = (
    lambda k: str(k + 3),
    "n{}".format,
    "é{}_L".format,
    lambda k: str(720575940600000000 + 7 * k),
)


def random_graph(seed):
    """Weighted or not, directed or not, with each kind of label. No node is left out."""
    rng = np.random.default_rng(seed)
    directed, weighting, size = seed % 2, seed % 3, int(rng.integers(12, 30))
    graph = nx.gnp_random_graph(size, 0.1, seed=seed, directed=directed)
    nx.add_path(graph, range(size))
    if directed:
        graph.add_edges_from([(1, 0), (5, 0)])
        graph.remove_edges_from([(0, 5)])
    for _, _, data in graph.edges(data=True) if weighting else ():
        data["weight"] = rng.normal() if weighting == 1 else int(rng.integers(1, 99))
    names = [NAMINGS[seed // 2 % 4](k) for k in rng.permutation(size).tolist()]
    return nx.relabel_nodes(graph, dict(enumerate(names)))


def save_matlab_73(path, matrix):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("W", data=matrix.T).attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def save_tvb(path, graph):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("c/centres.txt", "".join(f"{node} 1 2 3\n" for node in graph))
        with archive.open("c/weights.txt", "w") as file:
            np.savetxt(file, dense(graph).T)


def save_like_r(path, frame):
    path.write_text(frame.to_csv(sep=" ", quoting=2, index_label=False))


edges, frame, dense, sparse = (
    nx.to_pandas_edgelist,
    nx.to_pandas_adjacency,
    nx.to_numpy_array,
    nx.to_scipy_sparse_array,
)
LABELLED = {
    "a.graphml": lambda g, p: nx.write_graphml(g, p),
    "a.graphml.gz": lambda g, p: nx.write_graphml(g, p),
    "a.gml": lambda g, p: nx.write_gml(g, p),
    "a.gexf": lambda g, p: nx.write_gexf(g, p),
    "a.net": lambda g, p: nx.write_pajek(g, p),
    "a.edgelist": lambda g, p: nx.write_edgelist(g, p),
    "commas.edgelist.bz2": lambda g, p: nx.write_edgelist(g, p, delimiter=","),
    "weighted.txt": lambda g, p: nx.write_weighted_edgelist(g, p),
    "edges.csv": lambda g, p: edges(g).to_csv(p),
    "edges.tsv.gz": lambda g, p: edges(g).to_csv(p, sep="\t", index=False),
    "edges.csv.zip": lambda g, p: edges(g).to_csv(p, sep=";", decimal=","),
    "bare.csv": lambda g, p: pd.DataFrame(edges(g).to_numpy()).to_csv(p),
    "edges.parquet": lambda g, p: edges(g).to_parquet(p),
    "edges.xlsx": lambda g, p: edges(g).to_excel(p),
    "r_edges.txt": lambda g, p: save_like_r(p, edges(g).rename(index=lambda row: str(row + 1))),
    "matrix.csv": lambda g, p: frame(g).to_csv(p),
    "blanks.csv": lambda g, p: frame(g).replace(0, np.nan).to_csv(p),
    "headed.tsv": lambda g, p: frame(g).to_csv(p, sep="\t", index=False),
    "numbered.csv": lambda g, p: frame(g).reset_index(drop=True).to_csv(p),
    "matrix.parquet": lambda g, p: frame(g).rename_axis("region").to_parquet(p),
    "shuffled.parquet": lambda g, p: frame(g).iloc[::-1].to_parquet(p),
    "matrix.xlsx": lambda g, p: frame(g).to_excel(p),
    "r_matrix.txt": lambda g, p: save_like_r(p, frame(g)),
    "tvb.zip": lambda g, p: save_tvb(p, g),
    "struct.mat": lambda g, p: scipy.io.savemat(
        p, {"net": {"W": dense(g), "names": np.array(list(g), object)}}
    ),
}
NUMBERED = {
    "a.txt": lambda g, p: np.savetxt(p, dense(g)),
    "default.csv": lambda g, p: pd.DataFrame(dense(g)).to_csv(p),
    "nan.csv": lambda g, p: np.savetxt(p, dense(g) + np.diag([np.nan] * len(g)), delimiter=","),
    "a.npy": lambda g, p: np.save(p, dense(g)),
    "big_endian.npy": lambda g, p: np.save(p, np.asfortranarray(dense(g).astype(">f8"))),
    "a.npz": lambda g, p: np.savez_compressed(p, dense(g)),
    "sparse.npz": lambda g, p: sp.save_npz(p, sparse(g)),
    "a.mtx": lambda g, p: scipy.io.mmwrite(p, sparse(g)),
    "dense.mtx": lambda g, p: scipy.io.mmwrite(p, dense(g)),
    "a.mat": lambda g, p: scipy.io.savemat(p, {"W": dense(g)}, do_compression=True),
    "sparse.mat": lambda g, p: scipy.io.savemat(p, {"W": sparse(g).astype(float)}),
    "v73.mat": lambda g, p: save_matlab_73(p, dense(g)),
}


@pytest.mark.parametrize("name", [*LABELLED, *NUMBERED])
def test_the_same_graph_comes_back(tmp_path, name):
    for seed in range(8):
        graph, path = random_graph(seed), tmp_path / f"{seed}{name}"
        (LABELLED | NUMBERED)[name](graph, path)
        network = sf.read_network(path)
        order = network.labels if name in LABELLED else list(graph)
        assert sorted(order) == sorted(graph), seed
        arcs = dense(graph, order)
        expected = arcs + arcs.T if graph.is_directed() else arcs
        assert network.weights_drawn != nx.is_weighted(graph), seed
        found = network.weights.toarray()
        assert ((found != 0) == (expected != 0)).all(), seed
        exact = {"rtol": 1e-14 if name.endswith("xlsx") else 0, "err_msg": f"seed {seed}"}
        if not network.weights_drawn:
            np.testing.assert_allclose(found, expected, **exact)
        if graph.is_directed():
            np.testing.assert_allclose(network.directed.toarray(), arcs, **exact)
        else:
            assert network.directed is None, seed
