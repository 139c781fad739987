"""Spell a sweep out as a config again: every key, in the user's terms."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import yaml

from spikeflow.basics.values import Kind, known_keys
from spikeflow.storage.strict_json import strict
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.file_entries import items_in, with_paths
from spikeflow.sweep.fit_entries import MODELS
from spikeflow.sweep.settings import COMPARE, FIT, KEYS, NETWORKS
from spikeflow.user_files.cohorts import expand, files_in
from spikeflow.user_files.options import OPTIONS

_OF_FILES = (NETWORKS.name, COMPARE.name, FIT.name)
_HEADING = """\
# The whole config of this study, which spikeflow writes anew whenever the study changes.
# Paths start from the folder that has results/ in it. study.json has the command to run there.
"""


def users_config(sweep: Sweep) -> dict[str, Any]:
    """A config that parses to this sweep, whatever the defaults are, and whatever files a
    pattern comes to match later."""
    config = {key.name: _spelled(key.kind, sweep.config[key.name]) for key in KEYS}
    config |= {key: list(map(_entry, items_in(sweep.entries.get(key)))) for key in _OF_FILES}
    config["measures"] = list(sweep.config["measures"].values())
    config["fit_models"] = dict.fromkeys(MODELS, False) | sweep.config["fit_models"]
    return dict(json.loads(json.dumps(strict(config), default=str)))


def as_yaml(config: Mapping[str, Any]) -> str:
    """The text of config.yaml."""
    text = yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return _HEADING + text


def moved_config(config: dict[str, Any], moved: Callable[[str], str]) -> dict[str, Any]:
    """From `users_config`, with `moved` of each path."""

    def moved_entry(entry: dict[str, Any]) -> dict[str, Any]:
        own = with_paths(entry, moved)
        if isinstance(own.get("file"), list):
            own["file"] = list(map(moved, own["file"]))
        return own | ({"holdout": moved_entry(own["holdout"])} if own.get("holdout") else {})

    style = config["figure_style"]
    return config | {
        **{key: list(map(moved_entry, config[key])) for key in _OF_FILES},
        "measures": list(map(moved, config["measures"])),
        "figure_style": style and moved(style),
    }


def _spelled(kind: Kind, value: Any) -> Any:
    """Where None is a value, it has a word, such as `poisson`."""
    if isinstance(value, tuple):
        return [_spelled(kind, each) for each in value]
    words = (word for word, meant in kind.words.items() if meant is None)
    return next(words, None) if value is None else value


def _entry(item: Any) -> dict[str, Any]:
    """A mapping, in which a cohort lists its files."""
    given = item if isinstance(item, Mapping) else {"file": item}
    entry = with_paths(known_keys(given, ["file", "name", "holdout", *OPTIONS], "config"), _plain)
    if entry.get("holdout"):
        entry["holdout"] = _entry(entry["holdout"])
    if "file" not in entry:  # held-out subjects of the observed graph's own file
        return entry
    files, is_cohort = files_in(entry["file"], "config")
    entry["file"] = list(map(str, files)) if is_cohort else str(files[0])
    return _only_chosen(entry) if is_cohort and entry.get("subject") is not None else entry


def _only_chosen(entry: dict[str, Any]) -> dict[str, Any]:
    """List just the files that `subject` chooses, unless that would give them other names."""
    if "holdout" in entry and "file" not in (entry["holdout"] or {"file": None}):
        return entry
    own = {key: value for key, value in entry.items() if key != "holdout"}
    members = expand(own, "config")
    files = list(dict.fromkeys(member.options["file"] for member in members))
    fewer = {"file": files, "subject": None}
    return entry | fewer if expand(own | fewer, "config") == members else entry


def _plain(path: str) -> str:
    return str(Path(path).expanduser())
