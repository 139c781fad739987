"""What to run: parameters, sweep points, folders and resources. Imports no numerical library."""
