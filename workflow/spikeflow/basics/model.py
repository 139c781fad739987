"""What the model fixes, and no config changes."""

MAX_ITERATIONS_PER_CHARGE = 2000  # when running until frozen
