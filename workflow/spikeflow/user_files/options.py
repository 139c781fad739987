"""The options for reading a user's file. Imports no numerical library."""

from spikeflow.basics.parameters import one_of
from spikeflow.basics.values import YES_OR_NO, Kind

OPTIONS = {
    "format": one_of("edges", "matrix", "coordinates"),
    "header": YES_OR_NO,
    "threshold": Kind("a number", float),
    "absolute": YES_OR_NO,
    "verbatim": YES_OR_NO,
}
