"""The random streams that grow from one seed."""

# A stream's number decides its draws: never change one, and never use one twice.
POSITIONS = 0
WIRING = 1
WEIGHTS = 2
INITIAL_CHARGE = 3
PLANNED_TICKS = 4
EXTRA_TICKS = 5
PATH_SOURCES = 6
NULL_GRAPHS = 7
LANCZOS_START = 8
REMOVAL_ORDER = 9
TAIL_RESAMPLES = 10
SIZE_ESTIMATE = 11
FILE_TIES = 20
FILE_SIGNS = 21
