# How paths grow with size, from 280 neurons to ten million.
# With no iterations and threshold 0, the graph is the structural network, and nothing is simulated.
study: growth
radius: [1.5, 2, 3, 4, 6, 8, 11, 16, 23, 32, 50, 90]
alpha: -5..-2:0.5
# Ten million neurons. This one graph is over a quarter of the cost, and needs 9 GB of memory.
extra_networks: [{radius: 282, alpha: -3.5}]
iterations: 0
threshold: 0
exact_paths_up_to: 5000
path_precision: 0.003
analyses: [growth]
