"""Open a user's file, without letting a small one claim a large memory."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from spikeflow.basics import limits
from spikeflow.basics.errors import InputError
from spikeflow.user_files.headers import listed

_CODECS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd", ".lz4": "lz4"}
ARRAY_SUFFIXES = (".npy", ".npz", ".mat")


def unpacked_name(path: Path) -> Path:
    """The file's name without .gz or its like."""
    return Path(path.stem if path.suffix.lower() in _CODECS else path.name)


def suffix_of(path: Path) -> str:
    """The ending that tells the format."""
    return unpacked_name(path).suffix.lower()


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Put the file's name before every message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except MemoryError:
        raise InputError(f"{path}: there is not enough memory to read it") from None


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Check the file, and turn whatever a library raises for a damaged one into a message."""
    if not path.is_file():
        raise InputError("there is no such file")
    check_expansion(path.stat().st_size, path.stat().st_size, 0)
    try:
        yield
    except InputError, MemoryError:
        raise
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save the file as UTF-8") from None
    except Exception as error:
        raise InputError(f"it cannot be read as {suffix_of(path) or 'text'}: {error}") from None


def check_expansion(unpacked: int, packed: int, free: int) -> None:
    """Refuse content that is over the limit, or out of all proportion to its file."""
    if unpacked > limits.MAX_FILE_BYTES:
        raise InputError(f"its content is larger than the limit of {limits.MAX_FILE_BYTES:,} bytes")
    if unpacked > max(free, limits.MAX_EXPANSION * packed):
        raise InputError(
            f"it expands to {unpacked:,} bytes or more, over {limits.MAX_EXPANSION} times its "
            "size; if that is right, save it without compression"
        )


def check_nodes(nodes: int, entries: int) -> None:
    """Refuse a number of nodes that is over the limit, or that the file only claims."""
    if nodes > limits.MAX_NEURONS:
        raise InputError(f"there are {nodes:,} nodes; the limit is {limits.MAX_NEURONS:,}")
    if nodes > max(limits.FREE_NODES, limits.MAX_NODES_PER_ENTRY * entries):
        raise InputError(
            f"it declares {nodes:,} nodes for {entries:,} entries, so nearly all would have no "
            "edge; correct the size, or save the edges as a list"
        )


def open_zip(path: Path, free: int) -> zipfile.ZipFile:
    """A zip archive. Its members never yield more than the sizes that are checked here."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    check_expansion(unpacked, path.stat().st_size, free)
    return zipfile.ZipFile(path)


def chosen(names: list[str], variable: str | None, what: str) -> str:
    """The array, sheet or member that the user named, or the only one."""
    if variable in names or (variable is None and len(names) == 1):
        return variable or names[0]
    if not names:
        raise InputError("there is no data in the file")
    raise InputError(f"set `variable` to one of its {what}: {listed(names, 30)}")


def open_bytes(path: Path, free: int) -> IO[bytes]:
    """The file's content, unpacked according to the ending of its name."""
    codec = _CODECS.get(path.suffix.lower())
    return io.BufferedReader(_Unpacked(path, codec, free)) if codec else path.open("rb")


def text_blocks(stream: IO[bytes]) -> Iterator[str]:
    """The text in blocks of whole lines, each ended by a line feed."""
    with io.TextIOWrapper(stream, encoding="utf-8-sig") as text:
        while block := text.read(limits.MAX_LINE_LENGTH):
            rest = text.readline(limits.MAX_LINE_LENGTH)
            if "\0" in block:
                raise InputError("this is not UTF-8 text; save the file as UTF-8")
            if len(rest) == limits.MAX_LINE_LENGTH:
                raise InputError(
                    f"a line is longer than {limits.MAX_LINE_LENGTH:,} characters; "
                    "put each edge, or each row of a matrix, on its own line"
                )
            block += rest
            yield block if block.endswith("\n") else block + "\n"


class _Unpacked(io.RawIOBase):
    """A compressed file's content, checked as it grows."""

    def __init__(self, path: Path, codec: str, free: int) -> None:
        import pyarrow as pa

        self._packed = pa.OSFile(str(path))
        self._stream = pa.CompressedInputStream(self._packed, codec)
        self._given, self._free = 0, free

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        self._given += count
        check_expansion(self._given, self._packed.tell(), self._free)
        return count
