"""JSON that every reader accepts."""

import json
import math
from collections.abc import Mapping
from typing import Any


def dumps(value: Any, indent: int | None = None) -> str:
    """JSON has no infinity, so it is stored as the config spells it."""
    try:
        return json.dumps(value, indent=indent, allow_nan=False)
    except ValueError:
        return json.dumps(strict(value), indent=indent)


def strict(value: Any) -> Any:
    """The value as it will be read back."""
    if isinstance(value, Mapping):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    return "inf" if value == math.inf else value
