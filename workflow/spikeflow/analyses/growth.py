"""Which law the average path length follows as networks grow.

Every law holds only in the limit, and real curves ripple as the typical distance passes whole
numbers. So a fit's residuals are smooth, and far above the scatter of replicates. Neither more
replicates nor closer sizes then tell more about the law, and nothing here lets them seem to.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import chdtrc, exprel, fdtrc, fdtri, stdtrit

from spikeflow.basics.arrow import BOOL, FLOAT, INT, TEXT, Row, columns, table_of
from spikeflow.basics.errors import InputError

LOGARITHM, POWER_OF_LOGARITHM, POWER_LAW = LAWS = ("logarithm", "power_of_logarithm", "power_law")
UNDECIDED = "undecided"
_PARAMETERS = ("level", "slope", "exponent")
COLUMNS = columns(
    columns(growth_law=TEXT, sizes=INT, least_neurons=FLOAT, most_neurons=FLOAT),
    columns(**{name + end: FLOAT for name in _PARAMETERS for end in ("", "_low", "_high")}),
    exponent_in_log_neurons=FLOAT,
    misfit=FLOAT,
    noise=FLOAT,
    lack_of_fit_p=FLOAT,
    forecast_error=FLOAT,
    outdone=BOOL,
    verdict=TEXT,
    reason=TEXT,
)
LEAST_SIZES = 5
_BLOCKS = 5  # of neighbouring sizes, which the intervals treat as independent
_MOST_FREEDOM = 4  # degrees of freedom that a misfit is credited with, however many sizes it has
_FORECAST_GAIN = 2
_NEARLY_ONE = (0.8, 1.25)  # a power of the logarithm in this range counts as the logarithm
_ROUNDING = 1e-7  # relative errors below this are the optimiser's
# Exponents are first sought on these grids. The logarithm has none to seek.
_EXPONENTS = {POWER_OF_LOGARITHM: np.linspace(-10, 30, 81), POWER_LAW: np.linspace(-2, 2, 81)}


class Sizes(NamedTuple):
    """One entry for each size, rising."""

    neurons: np.ndarray
    radius: np.ndarray  # the neurons again, if radii are not known
    length: np.ndarray  # the mean over replicates
    error: np.ndarray  # its standard error, or NaN
    freedom: float  # the degrees of freedom of the errors


def fit_growth(
    neurons: ArrayLike,
    average_path_length: ArrayLike,
    *,
    radius: ArrayLike | None = None,
    sampling_error: ArrayLike | None = None,
) -> pa.Table:
    """Fit three laws to how the average path length grows, over graphs of at least five sizes.

    Each argument has a value for each graph. Graphs of equal `radius`, or without it of equal
    `neurons`, are replicates.

    Args:
        neurons: The number of nodes.
        average_path_length: The average over reachable pairs.
        radius: If given, the power of the logarithm is that of ln radius, and not of ln neurons.
        sampling_error: The standard error of an average from sampled sources.

    Returns:
        An Arrow table with a row for each law. Its columns are under `growth` in docs/columns.md.
    """
    sizes = sizes_of(neurons, average_path_length, radius, sampling_error)
    shared: Row = {"sizes": len(sizes.neurons), "verdict": UNDECIDED}
    if len(sizes.neurons):
        shared |= {"least_neurons": sizes.neurons[0], "most_neurons": sizes.neurons[-1]}
    rows: dict[str, Row] = {law: {} for law in LAWS}
    if len(sizes.neurons) < LEAST_SIZES:
        shared["reason"] = f"a fit needs {LEAST_SIZES} sizes, and has {len(sizes.neurons)}"
    elif np.ptp(sizes.length) <= _ROUNDING * sizes.length[0]:
        shared["reason"] = "the path length is the same at every size"
    else:
        rows = {law: _assess(_Law(law, sizes)) for law in LAWS}
        in_neurons = _assess(_Law(POWER_OF_LOGARITHM, sizes._replace(radius=sizes.neurons)))
        rows[POWER_OF_LOGARITHM]["exponent_in_log_neurons"] = in_neurons.get("exponent")
        _mark_outdone(rows, in_neurons)
        shared |= _verdict(rows)
    return table_of(COLUMNS, [{"growth_law": law} | shared | row for law, row in rows.items()])


def sizes_of(neurons: Any, average_path_length: Any, radius: Any, sampling_error: Any) -> Sizes:
    """Check the arguments of `fit_growth`, and average over replicates."""
    count = np.size(neurons)
    neurons = _checked("neurons", neurons, count, above=1)
    length = _checked("average_path_length", average_path_length, count, above=0)
    radius = neurons if radius is None else _checked("radius", radius, count, above=1)
    sampling = np.zeros(count) if sampling_error is None else sampling_error
    sampling = _checked("sampling_error", sampling, count)
    radii, size, replicates = np.unique(radius, return_inverse=True, return_counts=True)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(size, values) / replicates

    neurons, means = mean(neurons), mean(length)
    if (np.diff(neurons) <= 0).any():
        raise InputError("neurons must rise with radius; if the radii are close, give their means")
    squares = mean((length / means[size] - 1) ** 2) * replicates
    scatter, freedom = _pooled_variance(neurons, squares, replicates - 1)
    # The scatter of sampled replicates already holds their sampling error.
    variance = np.maximum(scatter * means**2, mean(sampling**2)) / replicates
    return Sizes(neurons, radii, means, np.sqrt(np.where(variance > 0, variance, np.nan)), freedom)


def growth_curve(law: str, sizes: Sizes, level: float, slope: float, exponent: float) -> np.ndarray:
    """The path length that a law with these parameters gives at each size."""
    return level + slope * _Law(law, sizes).shape(exponent)


def _checked(name: str, given: Any, count: int, above: float | None = None) -> np.ndarray:
    try:
        values = np.asarray(given, float)
    except TypeError, ValueError:
        raise InputError(f"{name} must hold numbers") from None
    if values.shape != (count,):
        raise InputError(f"{name} must list a value for each of {count} graphs, not {values.shape}")
    allowed = np.isfinite(values) & (values >= 0 if above is None else values > above)
    if not allowed.all():
        bound = "from 0" if above is None else f"above {above}"
        raise InputError(f"{name} must hold numbers {bound}, but has {values[~allowed][0]:g}")
    return values


def _pooled_variance(
    neurons: np.ndarray, squares: np.ndarray, freedom: np.ndarray
) -> tuple[np.ndarray, float]:
    """The relative variance of a replicate at each size, and its degrees of freedom. A few
    replicates cannot give each size its own, so it is the likeliest k / N^p with p from 0 to 1."""
    if squares.sum() <= _ROUNDING**2:
        return np.zeros(len(neurons)), math.inf
    shapes = neurons ** -np.linspace(0, 1, 11)[:, None]
    variances = shapes * (squares / shapes).sum(axis=1, keepdims=True) / freedom.sum()
    return variances[(np.log(variances) @ freedom).argmin()], max(freedom.sum() - 1, 1)


@dataclass(frozen=True)
class _Law:
    """L = level + slope · shape, where the shape is 0 at the largest size and rises there by 1 for
    each unit of ln N. So the parameters mean the same in all laws, and stay finite where a law
    becomes the logarithm: at an exponent of 1 for its power, and of 0 for the power law."""

    name: str
    sizes: Sizes

    @property
    def parameters(self) -> int:
        return 2 if self.name == LOGARITHM else 3

    def shape(self, exponent: Any) -> np.ndarray:
        """Both powers are (e^(exponent · x) − 1) / exponent, of x = ln N or of x = ln ln R."""
        x, unit = np.log(self.sizes.neurons / self.sizes.neurons[-1]), 1
        if self.name == LOGARITHM:
            return x
        if self.name == POWER_OF_LOGARITHM:
            logs = np.log(self.sizes.radius)
            dimension = -x[0] / np.ptp(logs)
            x, unit = np.log(logs / logs[-1]), dimension * logs[-1]
        return unit * x * exprel(exponent * x)

    def fit(self, weights: np.ndarray) -> np.ndarray:
        """Level, slope and exponent by weighted least squares. Only the last needs a search."""
        length, shares = self.sizes.length, weights**2 / (weights @ weights)

        def line(exponent: Any) -> tuple[Any, Any, Any]:
            """The level, slope and mean square residual, for one exponent or a column of them."""
            shape = self.shape(exponent)
            centred = shape - (shape @ shares)[..., None]
            slope = (centred * length) @ shares / (centred**2 @ shares)
            rest = length - slope[..., None] * shape
            level = rest @ shares
            return level, slope, (rest - level[..., None]) ** 2 @ shares

        exponent = np.nan
        if self.name != LOGARITHM:
            grid = _EXPONENTS[self.name]
            exponent = grid[best := line(grid[:, None])[2].argmin()]
            if 0 < best < len(grid) - 1:
                exponent = minimize_scalar(
                    lambda each: line(each)[2],
                    bounds=grid[[best - 1, best + 1]],
                    options={"xatol": 1e-10},
                ).x
        return np.array([*line(exponent)[:2], exponent])

    def residuals(self, fitted: np.ndarray) -> np.ndarray:
        return self.sizes.length - fitted[0] - fitted[1] * self.shape(fitted[2])

    def runs_away(self, fitted: np.ndarray) -> bool:
        """Whether the search ended at its limit, so that the data do not settle the exponent."""
        return self.name != LOGARITHM and fitted[2] in _EXPONENTS[self.name][[0, -1]]


def _assess(law: _Law) -> Row:
    """Fit in relative errors, with each size counting once."""
    sizes = law.sizes
    count, relative = len(sizes.length), 1 / sizes.length
    fitted = law.fit(relative)
    residuals = law.residuals(fitted) * relative
    is_smaller = np.arange(count) < count - count // 3
    missed = (law.residuals(law.fit(relative * is_smaller)) * relative)[~is_smaller]
    row = {
        "misfit": math.sqrt(residuals @ residuals / (count - law.parameters)),
        "noise": math.sqrt(np.mean((sizes.error * relative) ** 2)),
        "lack_of_fit_p": _lack_of_fit(law),
        "forecast_error": math.sqrt(np.mean(missed**2)),
        "freedom": min(count - law.parameters, _MOST_FREEDOM),
    }
    if not law.runs_away(fitted):
        for name, value, reach in zip(_PARAMETERS, fitted, _reaches(law), strict=True):
            row |= {name: value, f"{name}_low": value - reach, f"{name}_high": value + reach}
    return row


def _reaches(law: _Law) -> np.ndarray:
    """Half of each 95% interval, by a jackknife that leaves out blocks of neighbouring sizes."""
    length = law.sizes.length
    block = np.arange(len(length)) * _BLOCKS // len(length)
    refits = np.array([law.fit((block != left_out) / length) for left_out in range(_BLOCKS)])
    if any(map(law.runs_away, refits)):
        return np.full(len(_PARAMETERS), np.nan)
    return stdtrit(_BLOCKS - 1, 0.975) * np.sqrt((_BLOCKS - 1) * refits.var(axis=0))


def _lack_of_fit(law: _Law) -> float:
    """The chance of so bad a fit, were the law exact and the errors its only cause."""
    sizes = law.sizes
    if np.isnan(sizes.error).any():
        return np.nan
    scores = law.residuals(law.fit(1 / sizes.error)) / sizes.error
    freedom = len(scores) - law.parameters
    if math.isinf(sizes.freedom):
        return chdtrc(freedom, scores @ scores)
    return fdtrc(freedom, sizes.freedom, scores @ scores / freedom)


def _outdoes(one: Row, other: Row) -> bool:
    """It must fit better by an F ratio, and forecast better. To beat the noise is luck."""
    least = np.fmax(one["noise"], _ROUNDING)
    ratio = math.sqrt(fdtri(other["freedom"], one["freedom"], 0.95))
    return bool(
        other["misfit"] > ratio * max(one["misfit"], least)
        and other["forecast_error"] > _FORECAST_GAIN * max(one["forecast_error"], least)
    )


def _mark_outdone(rows: dict[str, Row], in_neurons: Row) -> None:
    """The theory does not fix the unit of R in ln R. So a power of the logarithm is outdone only
    if that of ln N is too, whose unit is far from it."""
    for law, row in rows.items():
        forms = [row, in_neurons] if law == POWER_OF_LOGARITHM else [row]
        row["outdone"] = any(
            all(_outdoes(rival, form) for form in forms) for rival in rows.values()
        )


def _verdict(rows: dict[str, Row]) -> Row:
    left = [law for law, row in rows.items() if not row["outdone"]]
    low, high = (rows[POWER_OF_LOGARITHM].get(f"exponent_{end}", np.nan) for end in ("low", "high"))
    if len(left) == 1 and "exponent" in rows[left[0]]:
        return {"verdict": left[0], "reason": "both other laws fit and forecast clearly worse"}
    # The logarithm cannot outdo the laws that contain it. They can only be shown to be close to it.
    holds_one = low - _ROUNDING <= 1 <= high + _ROUNDING
    if LOGARITHM in left and holds_one and _NEARLY_ONE[0] < low <= high < _NEARLY_ONE[1]:
        return {"verdict": LOGARITHM, "reason": "the power of the logarithm is close to 1"}
    if len(left) == 1:
        return {"reason": "the data do not settle the exponent of the best law"}
    return {"reason": f"these sizes do not tell apart: {', '.join(left)}"}
