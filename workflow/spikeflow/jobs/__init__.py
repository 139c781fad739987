"""What each rule runs, in the module of its name.

A stage's module has `compute`, which batch.py calls for each folder. Any other has `run`.
"""
