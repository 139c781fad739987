"""Read a text table with pyarrow, block by block, leaving out comments, blank lines and titles."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import batched, chain, islice
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from spikeflow.basics import limits
from spikeflow.basics.errors import InputError
from spikeflow.kernel.threads import parallel_map, thread_count
from spikeflow.user_files import dialect
from spikeflow.user_files.cells import Cells, cells_of_records, is_text, is_value, joined
from spikeflow.user_files.opening import text_blocks
from spikeflow.user_files.options import Reading

_PADDING = ' \t,;"\xa0\x1a'
_MAY_START_NO_DATA = np.frombuffer(f"{_PADDING}#%\n".encode(), np.uint8)
_KONECT = re.compile(r"%\s*(sym|asym|bip)\s+\w+\s*\n")
_NETWORKX = re.compile(r".+?([ ,;\t])\{('.*)?\}")
_DATA_LINE = re.compile(f"(?m)^[{_PADDING}]*+[^#%\\n].*")
_SAMPLE_LINES, _SAMPLE_LENGTH = 50, 16_000
_ONLY_A_MATRIX = 1000  # columns. Such a table is kept as numbers, which take less memory.
_MOST_COLUMNS = 200_000
_MOST_SUSPECTS = 1000
_MOST_THREADS = 4  # each holds a block


def read_text(
    opener: Callable[[], IO[bytes]], reading: Reading, separators: str = dialect.SEPARATORS
) -> Cells:
    """The table. Lines that start with # or % are read again as rows if they name its nodes."""
    table = _Table(reading.separator or separators, reading.comments is False, reading.threads)
    cells = table.read(text_blocks(opener()))
    if reading.comments is None and _comments_are_rows(table.suspects, cells, table.first_line):
        table = _Table(table.separator, marked_rows=True, threads=reading.threads)
        cells = table.read(text_blocks(opener()))
        reading.notes.append("took labels that start with # or % for nodes")
    reading.notes += [f"skipped the title {title[:60]!r}" for title in table.titles]
    reading.count(table.comments, "skipped {} comment line(s)")
    return cells


class _Table:
    """One pass over the text."""

    def __init__(self, separators: str, marked_rows: bool, threads: int | None) -> None:
        self.separators, self.marked_rows = separators, marked_rows
        self.threads = min(thread_count(threads), _MOST_THREADS)
        self.separator, self.width = separators[0], 0
        self.lines_read = self.comments = self.first_line = 0
        self.skipped = [np.empty(0, np.int64)]  # line numbers
        self.titles: list[str] = []
        self.suspects: list[tuple[int, str]] = []  # comments shaped like rows: line, first cell

    def read(self, blocks: Iterator[str]) -> Cells:
        """Parse all blocks."""
        start = next(blocks, "")
        head = _sample(start)
        if not head:
            raise InputError("there is no data at the start of the file")
        if _NETWORKX.fullmatch(head[0]):
            return _networkx_cells(chain([start], blocks), head[0])
        konect = _KONECT.match(start)
        tail = _sample(start, from_end=True)
        separators = " " if konect else self.separators
        self.separator, self.width = dialect.separator_and_width(tail, separators)
        if self.width > _MOST_COLUMNS:
            raise InputError(f"a line has {self.width:,} columns; put each row on its own line")
        start, names = self._without_titles(start, head), None
        parts: list[list[pa.ChunkedArray]] = []
        for parsed in self._parsed(chain([start], blocks)):
            rows_before = sum(len(part[0]) for part in parts)
            part = Cells(parsed, place=self._places(rows_before), threads=self.threads)
            if self.width > _ONLY_A_MATRIX:
                if not parts and not all(map(is_value, part.row(0)[1:])):
                    part = part.headed()
                    names = part.names
                part = _as_numbers(part)
            parts.append(part.columns)
        columns = [joined(column) for column in zip(*parts, strict=True)]
        filled = [k for k, c in enumerate(columns) if (names and names[k]) or not _is_blank(c)]
        return Cells(
            [columns[k] for k in filled],
            names and [names[k] for k in filled],
            self._places(names is not None),
            empty_columns=len(columns) - len(filled),
            points_may_group=self.separator == ";" and len(self.separators) > 1,
            konect=konect[1] if konect else None,
            threads=self.threads,
        )

    def _places(self, rows_before: int) -> Callable[[int], str]:
        return lambda row: f"line {self._line_of(rows_before + row)}"

    def _line_of(self, row: int) -> int:
        skipped = np.concatenate(self.skipped)
        rows_above = skipped - np.arange(1, len(skipped) + 1)
        return row + 1 + int(np.searchsorted(rows_above, row, "right"))

    def _without_titles(self, text: str, head: list[str]) -> str:
        """Blank the titles, so that lines keep their numbers, and give R's header its corner."""
        rows = [dialect.split(line, self.separator) for line in head]
        count = dialect.count_titles(rows, self.width) if self.width > 1 else 0
        self.titles = head[:count]
        for title in self.titles:
            text = re.sub(f"(?m)^{re.escape(title)}$", "", text, count=1)
        at = 0 if text.startswith(head[count] + "\n") else text.find(f"\n{head[count]}\n") + 1
        self.first_line = text.count("\n", 0, at) + 1
        if dialect.lacks_corner(rows[count], rows[count + 1 :], self.width):
            return f'{text[:at]}""{self.separator}{text[at:]}'
        return text

    def _parsed(self, blocks: Iterable[str]) -> Iterator[list[pa.ChunkedArray]]:
        for some in batched(blocks, self.threads, strict=False):
            lines = [
                (self.lines_read - sum(map(len, self.skipped)), *self._data_lines(text))
                for text in some
            ]
            yield from parallel_map(lambda each: self._parse(*each), lines, self.threads)

    def _parse(self, rows_before: int, data: bytes | pa.Buffer, rows: int) -> list[pa.ChunkedArray]:
        names, misfits = [str(index) for index in range(self.width)], []
        if not rows:
            return [pa.chunked_array([], pa.string())] * self.width

        def note(row: pyarrow.csv.InvalidRow) -> str:
            misfits.append(row)
            return "error"

        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    column_names=names, use_threads=False, block_size=len(data) + 1
                ),
                pyarrow.csv.ParseOptions(delimiter=self.separator, invalid_row_handler=note),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            if not misfits:
                raise
            row = misfits[0]
            raise InputError(
                f"line {self._line_of(rows_before + row.number - 1)}: {row.text[:60]!r} has "
                f"{row.actual_columns} column(s) where the others have {self.width}; "
                "correct it, start it with #, or set `separator`"
            ) from None
        if len(table) != rows:
            raise InputError("a quotation mark is not closed on its line; close it or remove it")
        return list(table.columns)

    def _data_lines(self, text: str) -> tuple[bytes | pa.Buffer, int]:
        """The lines that hold data, and their number. Most blocks need no change."""
        data = text.encode()
        codes = np.frombuffer(data, np.uint8)
        starts = np.append(0, np.flatnonzero(codes == ord("\n")) + 1)
        first_line, self.lines_read = self.lines_read + 1, self.lines_read + len(starts) - 1
        padded = self.separator == " " and _is_padded(codes)
        if not padded and not np.isin(codes[starts[:-1]], _MAY_START_NO_DATA).any():
            return data, len(starts) - 1
        offsets = pa.py_buffer(starts.astype(np.int32))
        lines = pa.StringArray.from_buffers(len(starts) - 1, offsets, pa.py_buffer(data))
        content = pc.utf8_ltrim(lines, _PADDING)
        skip = _mask(pc.starts_with(content, "\n"))
        marked = np.flatnonzero(_mask(pc.match_substring_regex(content, "^[#%]")))
        skip[marked] = True
        for k in marked[: None if self.marked_rows else _MOST_SUSPECTS].tolist():
            row = dialect.split(lines[k].as_py(), self.separator)
            if len(row) == self.width and re.match(r"[#%][^\s#%]", row[0]):
                self.suspects.append((first_line + k, row[0]))
                skip[k] = not self.marked_rows
        self.comments += int(skip[marked].sum())
        self.skipped.append(first_line + np.flatnonzero(skip))
        lines, ending = lines.filter(pa.array(~skip)), ""
        if padded:
            words = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
            lines, ending = pc.binary_join(words, " "), "\n"
        whole = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), ending)
        return whole[0].as_buffer(), len(lines)


def _mask(flags: pa.Array) -> np.ndarray:
    return np.array(flags.to_numpy(zero_copy_only=False))


def _is_padded(codes: np.ndarray) -> bool:
    """Whether anything but single spaces may separate the words."""
    blank = codes <= ord(" ")
    odd = (codes == ord("\t")) | (codes > 127)
    return bool(blank[0] or (blank[1:] & blank[:-1]).any() or odd.any())


def _is_blank(column: pa.ChunkedArray) -> bool:
    if not is_text(column):
        return False
    if len(column) and column[0].as_py().strip():
        return False
    return not pc.any(pc.not_equal(pc.utf8_trim_whitespace(column), "")).as_py()


def _as_numbers(part: Cells) -> Cells:
    """Convert all but the first column, which may hold labels, and a last one that is padding."""
    values = part.numbers(range(1, len(part.columns) - 1), "entry")
    inner = [pa.chunked_array([column]) for column in values.T]
    return replace(part, columns=[part.columns[0], *inner, part.columns[-1]])


def _sample(text: str, from_end: bool = False) -> list[str]:
    """The first or the last lines that are neither blank nor comments."""
    if from_end:
        tail = text[text.rfind("\n", 0, max(len(text) - _SAMPLE_LENGTH, 0)) + 1 :]
        lines: Iterable[str] = _DATA_LINE.findall(tail)[::-1] or _sample(text)[::-1]
    else:
        lines = (match[0] for match in _DATA_LINE.finditer(text))
    sample: list[str] = []
    for line in islice(lines, _SAMPLE_LINES):
        if len(sample) >= 3 and sum(map(len, sample)) > _SAMPLE_LENGTH:
            break
        sample.append(line)
    return sample[::-1] if from_end else sample


def _comments_are_rows(suspects: list[tuple[int, str]], cells: Cells, first_line: int) -> bool:
    """They are if one starts with a label that other rows use. `#a,b` beside `a,c` is a comment."""
    if not suspects or len(cells.columns) < 2 or cells.headed().is_numeric(0):
        return False
    known = {
        cell.strip()
        for column in filter(is_text, cells.columns)
        for cell in pc.unique(column).to_pylist()
    }
    if any(label in known for _, label in suspects):
        return True
    for line, label in suspects:
        if line > first_line and label[1:] not in known:
            raise InputError(
                f"line {line}: {label[:60]!r} could start a comment or be a node; "
                "set `comments: true` or `comments: false`"
            )
    return False


def _networkx_cells(blocks: Iterator[str], first: str) -> Cells:
    """The default of `write_edgelist`: two nodes, then a dict of attributes."""
    import networkx as nx

    separator = first[first.index("{") - 1]
    # NumPy's numbers are written as np.float64(0.5), which NetworkX cannot read back.
    plain = (re.sub(r"np\.\w+\(([^()]*)\)", r"\1", block) for block in blocks)
    every = (
        line for block in plain for line in block.splitlines() if line.strip()[:2] not in ("", "# ")
    )
    lines = list(islice(every, limits.MAX_DICT_EDGES + 1))
    if len(lines) > limits.MAX_DICT_EDGES:
        raise InputError(
            f"over {limits.MAX_DICT_EDGES:,} edges are too many for this format; "
            "save them with `write_weighted_edgelist`"
        )
    for line in lines:
        if line.partition("{")[0].count(separator) != 2:
            raise InputError(
                f"{line[:60]!r} does not start with two nodes; if labels hold spaces, "
                "write the file with another delimiter"
            )
    graph = nx.parse_edgelist(lines, None, separator, nx.MultiDiGraph)
    records = [{"source": u, "target": v} | data for u, v, data in graph.edges(data=True)]
    return cells_of_records(records, "edge")
