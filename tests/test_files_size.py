"""A small file cannot claim a large memory, and a large matrix is not copied."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.sparse as sp

import spikeflow as sf
from spikeflow.basics import limits
from spikeflow.basics.errors import InputError
from spikeflow.user_files import pairs

COPIES = b"1 2\n" * 500_000


def zipped(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("edges.txt", COPIES)


def far_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path)


def bare_header(path):
    header = io.BytesIO()
    shape = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    np.lib.format.write_array_header_1_0(header, shape)
    path.write_bytes(header.getvalue())


def text(content):
    return lambda path: path.write_text(content)


MARKET = "%%MatrixMarket matrix coordinate real general\n"
CLAIMS = {
    "copies.txt.gz": (lambda path: path.write_bytes(gzip.compress(COPIES)), "expands"),
    "copies.graphml.gz": (lambda path: path.write_bytes(gzip.compress(COPIES)), "expands"),
    "copies.zip": (zipped, "expands"),
    "copies.xlsx": (zipped, "expands"),
    "copies.npz": (lambda path: np.savez_compressed(path, np.zeros((600, 600))), "expands"),
    "copies.parquet": (pd.DataFrame(np.ones((10**5, 2))).to_parquet, "expands"),
    "blank.txt": (text("\n" * 10**5 + "1 2\n"), "no data"),
    "line.txt": (text("1 " * 10**5), "a line is longer"),
    "nodes.mtx": (text(MARKET + "19000000 19000000 1\n1 2 1\n"), "declares 19,000,000 nodes"),
    "entries.mtx": (text(MARKET + "9 9 4000000000\n1 2 1\n"), "declares 4,000,000,000 entries"),
    "nodes.net": (text("*Vertices 19000000\n*Edges\n1 2\n"), "declares 19,000,000 nodes"),
    "nodes.npz": (lambda path: sp.save_npz(path, sp.coo_array((19_000_000,) * 2)), "declares"),
    "far.xlsx": (far_cell, "XFD1048576"),
    "header.npy": (bare_header, "cannot be read"),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_claims_are_refused(tmp_path, monkeypatch, name):
    for limit in ("FREE_TEXT_BYTES", "FREE_TABLE_BYTES", "FREE_ARRAY_BYTES"):
        monkeypatch.setattr(limits, limit, 10**6)
    monkeypatch.setattr(limits, "MAX_LINE_LENGTH", 10**4)
    write, message = CLAIMS[name]
    write(tmp_path / name)
    with pytest.raises(InputError, match=message):
        sf.read_network(tmp_path / name)


def test_the_file_limit_applies_to_unpacked_content(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10**5)
    (tmp_path / "a.gz").write_bytes(gzip.compress(COPIES))
    with pytest.raises(InputError, match="larger than the limit"):
        sf.read_network(tmp_path / "a.gz")


def test_blocks_of_text_keep_their_line_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_LENGTH", 64)
    lines = [f"# part {k}\n" if k % 50 == 0 else f"{k} {k + 1} 2\n" for k in range(300)]
    (tmp_path / "a.txt").write_text("".join(lines))
    assert len(sf.read_network(tmp_path / "a.txt").upper_weights) == 294
    for slip in ("1 2\n", "1 2 x\n"):
        (tmp_path / "a.txt").write_text("".join([*lines[:280], slip, *lines[280:]]))
        with pytest.raises(InputError, match="line 281: "):
            sf.read_network(tmp_path / "a.txt")


@pytest.mark.parametrize(("option", "copies"), [({"threshold": 0.6}, 0.6), ({"keep": 0.01}, 2.5)])
def test_a_large_matrix_is_read_in_blocks(tmp_path, monkeypatch, option, copies):
    matrix = np.corrcoef(np.random.default_rng(0).normal(size=(1000, 15))).astype(np.float32)
    np.save(tmp_path / "r.npy", matrix)
    whole = sf.read_network(tmp_path / "r.npy", **option)
    monkeypatch.setattr(pairs, "_CELLS_PER_BLOCK", 10_000)
    tracemalloc.start()
    network = sf.read_network(tmp_path / "r.npy", **option)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < copies * matrix.nbytes
    assert whole.weights.nnz > 5000 and (network.weights != whole.weights).nnz == 0


@pytest.mark.parametrize("prefix", ["", "n", "0"])
def test_an_edge_list_of_many_blocks_reads_alike_on_any_threads(tmp_path, monkeypatch, prefix):
    monkeypatch.setattr(limits, "MAX_LINE_LENGTH", 2000)
    monkeypatch.setattr("spikeflow.user_files.cells._CELLS_AT_ONCE", 100)
    rng, path = np.random.default_rng(1), tmp_path / "edges.csv"
    (u, v), weight = rng.integers(100, 300, (2, 3000)), rng.integers(1, 9, 3000)
    lines = [f"{prefix}{a},{prefix}{b},{w}\n" for a, b, w in zip(u, v, weight, strict=True)]
    lines.insert(1000, "# a comment\n")
    path.write_text("from,to,weight\n" + "".join(lines))
    expected = sp.coo_array((weight * (u != v), (u - 100, v - 100))).toarray()
    for threads in (1, 3):
        network = sf.read_network(path, threads=threads)
        assert network.labels == [f"{prefix}{node}" for node in range(100, 300)]
        assert (network.directed.toarray() == expected).all()
        assert (network.weights.toarray() == expected + expected.T).all()
    lines[2500] = "1,2,3,4\n"
    path.write_text("from,to,weight\n" + "".join(lines))
    with pytest.raises(InputError, match="line 2502: '1,2,3,4'"):
        sf.read_network(path, threads=3)


@pytest.mark.parametrize("nodes", [2, 2**20, 2**24 - 1, 2**24 + 1])
def test_arcs_are_ordered_whether_or_not_their_places_fit_beside_them(nodes):
    u, v = nodes - 1 - np.random.default_rng(1).integers(nodes, size=(2, 10_000))
    unsorted = pairs.pair_keys(u, v) << 1 | (u > v)
    arcs = unsorted.copy()
    places = pairs._sort(arcs, np.arange(len(arcs)), nodes, threads=2)
    assert (arcs == np.sort(unsorted)).all()
    assert (arcs == unsorted[places]).all()
