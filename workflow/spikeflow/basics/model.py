"""What the model fixes, and no config changes."""

MAX_ITERATIONS_PER_CHARGE = 2000  # when running until frozen
FROZEN_BELOW = 0.01  # an iteration's chance of being accepted
