"""Read a user's Matplotlib style file. Matplotlib itself would pass over a mistake in it."""

import difflib
import re
from pathlib import Path

from spikeflow.basics.errors import InputError

_BEFORE_COMMENT = re.compile(r'(?:"[^"]*"|[^#])*')


def read_style(path: str) -> dict[str, str]:
    """Each key with its value as typed, both checked."""
    try:
        text = Path(path).read_text("utf-8-sig")
    except UnicodeError:
        raise InputError(f"figure_style: {path} is not UTF-8 text; save it as that") from None
    settings = {}
    for number, whole_line in enumerate(text.split("\n"), 1):
        if line := _BEFORE_COMMENT.findall(whole_line)[0].strip():
            try:
                key, value = _setting(line, has_comment="#" in whole_line)
            except ValueError as error:
                raise InputError(f"figure_style: {path}, line {number}: {error}") from None
            settings[key] = value
    return settings


def _setting(line: str, has_comment: bool) -> tuple[str, str]:
    from matplotlib import RcParams, rcParamsDefault  # most sweeps are planned without it

    key, colon, value = (part.strip() for part in line.partition(":"))
    if not colon:
        raise ValueError(f"{line!r} has no colon; write it as in `font.size: 9`")
    if key not in rcParamsDefault:
        nearest = difflib.get_close_matches(key.lower(), list(rcParamsDefault), 1)
        advice = f"; did you mean {nearest[0]}?" if nearest else ""
        raise ValueError(f"Matplotlib has no key {key!r}{advice}")
    if not value and has_comment:
        raise ValueError(f'{key} has no value, as # starts a comment; write a colour as "#1a2b3c"')
    value = re.sub(r'^"([^"]*)"$', r"\1", value)
    (checked,) = RcParams({key: value}).values()
    if key == "text.usetex" and checked:
        raise ValueError("text.usetex cannot be used, since labels and your names are plain text")
    if key in ("font.size", "figure.dpi", "savefig.dpi") and value != "figure":
        if not 1 <= checked < 10_000:
            raise ValueError(f"{key}: {value} is not allowed; use a number from 1 to 9999")
    elif key in ("lines.linewidth", "lines.markersize") and not 0 <= checked < 100:
        raise ValueError(f"{key}: {value} is not allowed; use a number from 0 to 99")
    return key, value
