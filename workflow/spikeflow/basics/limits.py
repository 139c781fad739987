"""Size limits. Each is far above real use, and keeps an index or a counter inside its type."""

MAX_NEURONS = 20_000_000
MAX_SYNAPSES = 1_000_000_000
MAX_TOTAL_CHARGE = 10**15
MAX_ITERATIONS = 2 * 10**18
MAX_RUNS = 100_000
MAX_RUN_DAYS = 60  # estimated, for one simulation
MAX_SWEEP_YEARS = 100  # estimated, for all simulations together
MAX_FILE_BYTES = 2 * 10**10
MAX_LINE_LENGTH = 2**24
# A small file must not claim a large memory: beyond these floors, its size has to justify it.
MAX_EXPANSION = 100  # unpacked bytes for each byte of a compressed file
FREE_TEXT_BYTES = 2**23  # for formats that are parsed into Python objects
FREE_TABLE_BYTES = 2**27
FREE_ARRAY_BYTES = 2**30
MAX_NODES_PER_ENTRY = 10
FREE_NODES = 10**6
MAX_DICT_EDGES = 3_000_000  # in NetworkX's list with a dict on each line
