"""What every layer may use: errors, limits, parameters and the names of random streams."""
