"""Times, sizes and counts in words."""

_TIMES = (("years", 365 * 86_400), ("days", 86_400), ("h", 3600), ("min", 60))
_SIZES = (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3))


def as_time(seconds: float) -> str:
    """To about two digits."""
    for unit, length in _TIMES:
        if seconds >= 1.5 * length:
            return f"{_two_digits(seconds / length)} {unit}"
    return f"{max(seconds, 1):.0f} s"


def as_size(size: float) -> str:
    """A number of bytes, to about two digits."""
    for unit, length in _SIZES:
        if size >= length:
            return f"{_two_digits(size / length)} {unit}"
    return f"{size:.0f} B"


def as_count(count: int, noun: str) -> str:
    """Such as "1 run" or "2,000 runs"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _two_digits(value: float) -> str:
    return f"{value:.2g}" if value < 10 else f"{value:,.0f}"
