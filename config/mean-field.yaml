# The mean-field model of Piękniewski and Schreiber (Neural Networks 21(10), 2008): every pair is
# joined, so the radius does not matter. Their theory gives charge received an exponent of 2.
study: mean-field
alpha: 0
radius: 1
neuron_count: [500, 1000, 2000]
replicates: 5
analyses: [degrees]
