"""Size limits. Each is far above real use, and keeps an index or a counter inside its type."""

MAX_NEURONS = 20_000_000
MAX_SYNAPSES = 1_000_000_000
MAX_TOTAL_CHARGE = 10**15
MAX_ITERATIONS = 2 * 10**18
MAX_RUNS = 100_000
MAX_ITERATIONS_PER_CHARGE = 2000  # when running until frozen
MAX_FILE_BYTES = 2 * 10**10
MAX_RUN_DAYS = 60  # estimated, for one simulation
MAX_SWEEP_YEARS = 100  # estimated, for all simulations together
