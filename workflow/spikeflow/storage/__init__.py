"""Files: Parquet schemas, whole-or-nothing writes, and the stored form of each stage's result."""
