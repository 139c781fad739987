"""Optional analyses. Each is a module with COLUMNS, and a function of its own name that returns a
table with those columns; other modules help them. docs/code.md says how one joins the workflow."""
