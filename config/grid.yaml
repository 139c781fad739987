# Every whole radius, with confidence intervals. It takes about three hours of CPU time.
radius: 5..30
replicates: 5
