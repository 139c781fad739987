"""Read one config value or argument, however it was typed, or say why it cannot be read."""

import difflib
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal, InvalidOperation
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_RUNS

# What word processors and PDFs put in place of a minus.
_MINUSES = str.maketrans(dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{NON-BREAKING HYPHEN}", "-"))
_RANGE = re.compile(r"([^:]*?[^.:])\.\.([^.:][^:]*)(?::(.+))?")


@dataclass(frozen=True)
class Kind:
    """The values that a key allows."""

    allowed: str
    number: type | None = None  # int or float; None if only words are allowed
    accepts: Callable[[Any], bool] = lambda _: True
    words: dict[str, Any] = field(default_factory=dict)

    def one(self, key: str, given: Any) -> Any:
        """The value in its one canonical form, so that 5, 5.0 and "5" name the same run."""
        text = _text(given)
        if text in self.words:
            return self.words[text]
        value = _decimal(text)
        if value is not None and self.number and math.isfinite(float(value)):
            number = self.number(value) + 0  # adding 0 turns -0.0 into 0.0
            if (self.number is float or number == value) and self.accepts(number):
                return number
        raise InputError(f"{key}: {_shown(given)} is not allowed; use {self.allowed}{_hint(text)}")

    def many(self, key: str, given: Any) -> tuple[Any, ...]:
        """The distinct values of a value, a list or a range, in order."""
        items = list(given) if isinstance(given, list | tuple) else [given]
        if not items:
            raise InputError(f"{key}: the list is empty; give at least one value: {self.allowed}")
        values = {self.one(key, value) for item in items for value in self._expand(key, item)}
        return tuple(sorted(values, key=lambda value: (isinstance(value, str | None), value)))

    def _expand(self, key: str, item: Any) -> list[Any]:
        """The values of `first..last:step` or of `first..last:logCOUNT`. Decimals keep
        0.1..0.3:0.1 free of rounding."""
        match = _RANGE.fullmatch(_text(item))
        if not match:
            return [item]
        log = re.fullmatch(r"\s*log\s*(\d+)", match[3] or "")
        first, last, step = map(_decimal, (match[1], match[2], log[1] if log else match[3] or "1"))
        if first is None or last is None or step is None or step <= 0:
            raise InputError(
                f"{key}: {item!r} is not a range; use first..last, first..last:step with a step "
                "above 0, or first..last:log9 for 9 log-spaced values"
            )
        if last < first:
            raise InputError(f"{key}: the range {item!r} runs backwards; write {last}..{first}")
        if (step > MAX_RUNS) if log else (last - first > step * MAX_RUNS):
            raise InputError(f"{key}: the range {item!r} has more than {MAX_RUNS:,} values")
        if not log:
            return [first + index * step for index in range(int((last - first) / step) + 1)]
        if first <= 0 <= last or step < 2:
            raise InputError(
                f"{key}: the log-spaced range {item!r} needs 2 or more values, and cannot reach 0; "
                "list 0 beside it, as in [0, 0.1..10:log5]"
            )
        ends = [Decimal(str(self.one(key, end))) for end in (first, last)]
        values = _log_spaced(ends[0], ends[1], int(step))
        return list(map(round, values)) if self.number is int else values


def spell(value: Any) -> str:
    """The shortest text that reads back as exactly this value."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0").replace("e+", "e")
    return str(value)


def _text(given: Any) -> str:
    return str(given).strip().lower().translate(_MINUSES)


def _shown(given: Any) -> str:
    return (
        "an empty value" if given is None else repr(given) if isinstance(given, str) else str(given)
    )


def _decimal(text: str) -> Decimal | None:
    try:
        value = Decimal(text)
    except InvalidOperation:
        return None
    return value if value.is_finite() else None


def _hint(text: str) -> str:
    if not text.isascii():
        odd = next(letter for letter in text if not letter.isascii())
        return f" (retype {odd!r}, U+{ord(odd):04X}, on the keyboard)"
    if re.search(r"\w\s*[,; ]\s*-?\w|\d-\d|\.\.\.", text):
        return " (write a decimal as 7.5, a list as [5, 10] and a range as 5..30)"
    return ""


def _log_spaced(first: Decimal, last: Decimal, count: int) -> list[Decimal]:
    """Rounded to three digits, so that folders and legends stay readable, or as many more as keep
    the steps even."""
    ratio = (last / first) ** (Decimal(1) / (count - 1))
    rounded = Context(prec=max(3, 2 - abs(ratio - 1).adjusted())).plus
    return [first, *(rounded(first * ratio**index) for index in range(1, count - 1)), last]


YES_OR_NO = Kind("true or false", words={"true": True, "yes": True, "false": False, "no": False})


def known_keys(given: Mapping[Any, Any], known: Sequence[str], where: str) -> dict[str, Any]:
    """The mapping with its keys in lower case. An unknown key is refused, naming the nearest."""
    tidy = {}
    for key, value in given.items():
        name = re.sub("[- ]", "_", str(key).strip().lower())
        if name not in known:
            nearest = difflib.get_close_matches(name, known, 1)
            advice = f"did you mean {nearest[0]}?" if nearest else f"use {', '.join(known)}"
            raise InputError(f"{where}: unknown key {key!r} (set to {_shown(value)}); {advice}")
        tidy[name] = value
    return tidy
