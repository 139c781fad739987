"""What each rule runs: read its inputs, call the Python API, write its outputs."""
