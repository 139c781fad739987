"""A study's files, put into its page so that the page can be sent alone."""

import base64
import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from PIL import Image

from spikeflow.basics.amounts import as_size

_TYPES = {
    ".png": "image/png",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
    ".pdf": "application/pdf",
    ".csv": "text/csv",
}
_LARGEST_FILE, _ALL_FILES = 1_000_000, 3_000_000  # bytes
_WIDEST = 2000  # pixels: twice the page's width


class Link(NamedTuple):
    """A file that is inside the page, or else beside it."""

    name: str
    address: str
    size: str
    inside: bool


def links(home: Path, files: Iterable[Path]) -> dict[Path, Link]:
    """The smallest files go inside the page, for as long as there is room."""
    made, room = {}, _ALL_FILES
    for size, file in sorted((file.stat().st_size, file) for file in files):
        if size <= min(room, _LARGEST_FILE):
            made[file], room = inside(file.name, file.read_bytes()), room - size
        else:
            address = quote(file.relative_to(home).as_posix())
            made[file] = Link(file.name, address, as_size(size), False)
    return made


def inside(name: str, content: bytes) -> Link:
    """A link that holds its file."""
    kind = _TYPES.get(Path(name).suffix, "application/octet-stream")
    address = f"data:{kind};base64,{base64.b64encode(content).decode()}"
    return Link(name, address, as_size(len(content)), True)


def preview(files: list[Path]) -> Link | None:
    """What a browser can show of a figure, given its file in each format."""
    by_suffix = {file.suffix: file for file in files}
    if png := by_suffix.get(".png"):
        return inside(f"{png.stem}.webp", _reduced(png))
    if (svg := by_suffix.get(".svg")) and svg.stat().st_size <= _LARGEST_FILE:
        return inside(svg.name, svg.read_bytes())
    return None


def _reduced(png: Path) -> bytes:
    """As WebP: a PNG as small would need a palette, which merges the shades of a heat map."""
    with Image.open(png) as image:
        small = image.reduce(-(-image.width // _WIDEST))
    content = io.BytesIO()
    small.save(content, "webp", quality=85, method=1)
    return content.getvalue()
