# The paper's sweep. config/README.md describes every key.
# Each key down to `keep` takes a value, a list such as [5, 10], or a range such as 5..30:2.5
# or 1..100:log9 (9 log-spaced values).

# The network
geometry: sphere  # or ball, cube, disc, square, circle
radius: [5, 6.5, 7.5, 10, 12.5, 14, 15, 17.5, 18.5, 20, 21.5, 25, 30]
alpha: [-2.5, -3.5]  # two neurons at distance d >= 1 are joined with probability d^alpha
law: power  # or exponential, with probability exp(-(d - 1) / decay_length)
decay_length: 1
density: 10  # neurons per unit of area
neuron_count: poisson  # or an exact number, in place of the density
weight_mean: 0
weight_sd: 1
scale: 1  # for your own coordinates only: the distance that counts as 1

# The dynamics
charge: 500  # on each neuron at the start
charge_sd: 0
beta: 100  # inverse temperature; inf accepts no uphill move
iterations: frozen  # or a number, such as 1e9

# The spike-flow graph
threshold: 1  # keep the synapses that carried at least this many units
keep: none  # or, in place of the threshold, the share of all pairs to keep

replicates: 1
fixed_network: false  # true makes replicates vary only the dynamics
seed: 1

# Any of: small_world, directed, evolution, degrees, cores, assortativity, spectrum, resilience
analyses: []

# Your own files: to simulate on, and to measure beside the model
networks: []
compare: []

# Observed graphs to fit the model to, and Python files with measures of your own
fit: []
measures: []

# A Matplotlib style file to lay over spikeflow's own, and any of png, pdf and svg
figure_style: null
figure_formats: [png, pdf]

# Name a sweep to give it tables and figures of its own, in results/studies/NAME/
study: null
