"""Optional analyses. Each module has COLUMNS, and a function of its own name that returns a table
with those columns. docs/code.md says how one joins the workflow."""
