# From hot to cold. A warm network never freezes, so every run gets the same iterations.
radius: 5
beta: [0, 0.01, 0.1, 1, 10, 100, inf]
iterations: 2e7
replicates: 3
