# A phase diagram: 20 temperatures by 20 thresholds, from 60 simulations.
# A warm network never freezes, so every run gets the same iterations.
study: phase
radius: 3
alpha: -2.5
beta: 0.001..100:log20
iterations: 3e7
threshold: 1..10000:log20
replicates: 3
analyses: [percolation]
