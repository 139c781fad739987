"""The config's `fit` and `fit_models`."""

from collections.abc import Mapping
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.basics.parameters import AXES, REPLICATES
from spikeflow.basics.values import YES_OR_NO, Kind, known_keys
from spikeflow.sweep.file_entries import Entries, add_members, items_in
from spikeflow.user_files.cohorts import Member, expand
from spikeflow.user_files.options import OPTIONS

SPIKE_FLOW, THINNED, SPATIAL, MATCHING = "spike_flow", "thinned", "spatial", "matching"
# What each model's entry may set. Where it is None, the sweep's own values are used.
MODELS: dict[str, dict[str, Any]] = {
    SPIKE_FLOW: {},
    THINNED: dict.fromkeys(["scale", "alpha", "decay_length", "replicates"]),
    SPATIAL: {"eta": "-10..0:0.25", "replicates": 10},
    MATCHING: {"eta": "-4..1:0.25", "gamma": "-0.1..1:0.05", "replicates": 5},
}
_EXPONENT = Kind("a number from -20 to 20", float, lambda value: abs(value) <= 20)
KINDS = {axis.name: axis.kind for axis in AXES} | {"eta": _EXPONENT, "gamma": _EXPONENT}
_ENTRY_KEYS = ["file", "name", "holdout", *OPTIONS]


def parse_models(given: Any) -> dict[str, dict[str, Any]]:
    """The grid of each model that is to be fitted. A list names those; a mapping changes some."""
    if isinstance(given, str | list | tuple):
        named = [given] if isinstance(given, str) else given
        chosen = known_keys(dict.fromkeys(map(str, named), True), list(MODELS), "fit_models")
        given = dict.fromkeys(MODELS, False) | chosen
    if not isinstance(given or {}, Mapping):
        raise InputError(f"fit_models: {given} is not allowed; list some of {', '.join(MODELS)}")
    given, models = known_keys(given or {}, list(MODELS), "fit_models"), {}
    for model, defaults in MODELS.items():
        own, where = given.get(model, {}), f"fit_models: {model}"
        if not isinstance(own, Mapping):
            if not YES_OR_NO.one(where, own):
                continue
            own = {}
        if own and model == SPIKE_FLOW:
            raise InputError(f"{where}: its grid is the sweep; set those keys at the top level")
        models[model] = {
            key: (REPLICATES.kind.one if key == "replicates" else KINDS[key].many)(
                f"{where}: {key}", values
            )
            for key, values in (defaults | known_keys(own, list(defaults), where)).items()
            if values is not None or defaults[key] is not None
        }
    if not models:
        raise InputError(f"fit_models: no model is left; use some of {', '.join(MODELS)}")
    return models


def parse_fits(given: Any, compare: Entries) -> dict[str, dict[str, Any]]:
    """For each atlas, its file and its groups. Their graphs are added to `compare`.

    A group is an entry at one density. It has its `observed` graphs and its `holdout` ones, each
    with its subject.
    """
    atlases: Entries = {}
    groups: dict[str, dict[str, Any]] = {}
    for item in items_in(given):
        entry = known_keys(
            item if isinstance(item, Mapping) else {"file": item}, _ENTRY_KEYS, "fit"
        )
        holdout = entry.pop("holdout", None)
        observed = expand(entry, "fit")
        if observed[0].options.get("format") == "coordinates":
            raise InputError(
                f"fit: {observed[0].options['file']} has only coordinates; give the observed graph "
                "as `file`, and this as `coordinates`"
            )
        held_out = _held_out(entry, holdout)
        atlas = _atlas_of(observed[0].options)
        add_members(compare, "fit", [*observed, *held_out])
        add_members(atlases, "fit: coordinates", [atlas])
        for name in dict.fromkeys(member.group for member in observed):
            own = [member for member in observed if member.group == name]
            if name in groups or (len(own) > 1 and name in compare):
                raise InputError(f"fit: two entries are called {name!r}; give one another `name`")
            level = _level_of(own[0])
            groups[name] = {
                "atlas": atlas.name,
                "observed": {member.name: member.subject for member in own},
                "holdout": {m.name: m.subject for m in held_out if _level_of(m) == level},
            }
    return {
        name: {"source": source, "groups": {k: g for k, g in groups.items() if g["atlas"] == name}}
        for name, source in atlases.items()
    }


def _held_out(entry: dict[str, Any], holdout: Any) -> list[Member]:
    """They are read with the entry's options, except for those that they set themselves."""
    if not holdout:
        return []
    own = holdout if isinstance(holdout, Mapping) else {"file": holdout}
    allowed = [key for key in _ENTRY_KEYS if key not in ("holdout", "threshold", "keep")]
    own = known_keys(own, allowed, "fit: holdout")
    title = (
        entry.get("name") or expand(entry | dict.fromkeys(["keep", "threshold"]), "fit")[0].group
    )
    return expand(entry | {"name": f"{title}-holdout", "subject": None} | own, "fit: holdout")


def _atlas_of(options: Mapping[str, Any]) -> Member:
    """The regions' positions are in a file of their own, or else in the graph's."""
    own = {"file": options.get("coordinates", options["file"]), "format": "coordinates"}
    roles = ["coordinates"] if "labels" in options else ["coordinates", "label"]
    if columns := {k: v for k, v in options.get("columns", {}).items() if k in roles}:
        own["columns"] = columns
    return expand(own, "fit: coordinates")[0]


def _level_of(member: Member) -> tuple[Any, Any]:
    return member.options.get("keep"), member.options.get("threshold")
