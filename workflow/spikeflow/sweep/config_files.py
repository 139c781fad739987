"""Refuse numbers that YAML reads otherwise than people do. Once loaded, they cannot be told."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from spikeflow.basics.errors import InputError
from spikeflow.sweep.settings import KEYS

_MISREAD = {
    r"[-+]?0+[1-7][0-7]+": "leave out the zeros in front",  # base 8
    r"[-+]?[1-9][0-9]*(:[0-5]?[0-9])+(\.[0-9]*)?": "write a range as 5..30 or 5..30:2.5",  # base 60
}


def check_numbers(path: str | Path) -> None:
    """Look at spikeflow's keys in a file that Snakemake has loaded."""
    text = Path(path).read_text("utf-8").expandtabs()  # JSON may be indented with tabs
    names = {key.name for key in KEYS}
    for key, value in yaml.compose(text, yaml.BaseLoader).value:
        if str(key.value).lower() in names:
            for typed in _unquoted(value):
                for pattern, advice in _MISREAD.items():
                    if re.fullmatch(pattern, typed):
                        raise InputError(
                            f"{key.value}: YAML reads {typed} in {path} as "
                            f"{yaml.safe_load(typed)}; {advice}, or put it in quotes if it is text"
                        )


def _unquoted(node: yaml.Node) -> Iterator[str]:
    if isinstance(node, yaml.ScalarNode):
        yield from [] if node.style else [node.value]
    else:
        for child in node.value:  # in a mapping, a key and its value
            for part in child if isinstance(child, tuple) else [child]:
                yield from _unquoted(part)
