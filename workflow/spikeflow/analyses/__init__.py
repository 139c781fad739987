"""Optional analyses. Each module holds, in this order:

- COLUMNS, the schema of its table;
- a public function that returns that table;
- `of_stored(stored, job)`, which calls it on a folder of results;
- `figure(table)`, which draws the gathered table. Editing it recomputes nothing.

Naming the module in sweep/settings.py gives it its rules, its table and its place in the report.
"""
