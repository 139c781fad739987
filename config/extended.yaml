# Eight analyses, at a size where the whole study takes minutes.
radius: 12.5
threshold: [1, 3, 10, 30, 100]
analyses: [small_world, directed, evolution, degrees, cores, assortativity, spectrum, resilience]
