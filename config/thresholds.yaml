# How the graph thins and breaks up as the threshold rises. All thresholds share one simulation.
radius: 10
threshold: [1, 2, 5, 10, 20, 30, 50, 100, 200, 500]
replicates: 3
