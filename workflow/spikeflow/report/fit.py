"""How the models of a fit rank."""

from typing import Any

import pandas as pd
import pyarrow as pa

from spikeflow.figures.parameters import AXIS, spelled, symbol
from spikeflow.report.study import Study
from spikeflow.report.words import MODELS, listed, quoted

_MOST_GROUPS = 6
_EXPONENTS = {"eta": "η", "gamma": "γ"}


def rankings(study: Study) -> list[str]:
    """A few sentences for each data set. Of many, only how often each model comes first."""
    fitted = study.fitted
    groups = fitted.groupby("place")
    if len(groups) <= _MOST_GROUPS:
        return [_ranking(own) for _, own in groups]
    wins = groups.head(1).model.value_counts()
    firsts = listed(f"the {MODELS[model]} model in {count}" for model, count in wins.items())
    return [
        f"Of {len(groups)} data sets, the lowest KS energy is that of {firsts}. "
        f"Of the {len(fitted)} best points, {fitted.at_edge.notna().sum()} lie on the edge of "
        "their grid. The table of the fit has each."
    ]


def ranking_table(study: Study) -> pa.Table:
    """A row for each data set and model, without the columns that would be blank."""
    fitted = study.fitted
    rows = [
        {
            "data": row.group,
            "model": MODELS[row.model],
            "KS energy": _energy(row, "ks_energy"),
            "against held-out data": _energy(row, "holdout_ks_energy"),
            "floor": "" if pd.isna(row.floor_ks_energy) else f"{row.floor_ks_energy:.3f}",
            "best point": _best_point(row, study.config),
            "warning": "; ".join(_warnings(row)),
        }
        for row in fitted.itertuples()
    ]
    table = pa.Table.from_pylist(rows)
    return table.select([name for name in table.column_names if any(row[name] for row in rows)])


def _ranking(models: pd.DataFrame) -> str:
    best, *others = rows = list(models.itertuples())
    energies = ", ".join(f"{MODELS[row.model]} {_energy(row, 'ks_energy')}" for row in rows)
    said = [f"KS energy on {quoted(best.group)}, best first, with 95% intervals: {energies}."]
    if close := [MODELS[row.model] for row in others if row.ks_energy_low <= best.ks_energy_high]:
        said.append(f"The best model's interval overlaps that of {listed(close)}.")
    if models.holdout_ks_energy.notna().any():
        held = rows[models.holdout_ks_energy.argmin()]
        said.append(
            f"On held-out data, {MODELS[held.model]} {'is best with' if others else 'has'} "
            f"{held.holdout_ks_energy:.3f}, and the observed graphs themselves score "
            f"{held.floor_ks_energy:.3f}."
        )
    if edges := [f"{MODELS[row.model]} ({_edges(row)})" for row in rows if pd.notna(row.at_edge)]:
        said.append(
            f"Warning: the best point is on the edge of the grid for {listed(edges)}, so a wider "
            "grid may do better."
        )
    if short := [MODELS[row.model] for row in rows if not row.enough_edges]:
        said.append(f"Warning: {listed(short)} had fewer edges than were observed.")
    return " ".join(said)


def _edges(row: Any) -> str:
    return ", ".join(map(parameter_symbol, row.at_edge.split(", ")))


def _energy(row: Any, column: str) -> str:
    mean, low, high = (getattr(row, column + end) for end in ("", "_low", "_high"))
    return "" if pd.isna(mean) else f"{mean:.3f} ({low:.3f} to {high:.3f})"


def parameter_symbol(name: str) -> str:
    """That of an axis, or of a baseline's exponent."""
    return _EXPONENTS.get(name) or symbol(name)


def _warnings(row: Any) -> list[str]:
    said = [f"on the edge of the grid in {_edges(row)}"] if pd.notna(row.at_edge) else []
    return said + ["fewer edges than observed"] * (not row.enough_edges)


def _best_point(row: Any, config: dict[str, Any]) -> str:
    """The wiring, and whatever else was swept."""
    wiring = ("scale", "alpha", "decay_length")
    names = [name for name in AXIS if name in wiring or len(config[name]) > 1]
    values = {name: getattr(row, name) for name in (*names, *_EXPONENTS)}
    return ", ".join(
        f"{parameter_symbol(k)} = {spelled(v)}" for k, v in values.items() if pd.notna(v)
    )
