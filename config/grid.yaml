# Every whole radius, with confidence intervals.
radius: 5..30
replicates: 5
