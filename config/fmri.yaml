# Fit the model and three baselines to human fMRI, on two atlases and at three densities.
# First get the data: spikeflow example fmri
study: fmri
generate: false
fit:
  - name: schaefer200
    file: data/fmri/schaefer200_main.csv
    holdout: data/fmri/schaefer200_holdout.csv
    coordinates: data/fmri/schaefer200_xyz.csv
    keep: [0.05, 0.1, 0.2]  # the share of all pairs that are edges
  - name: schaefer400
    file: data/fmri/schaefer400_main.csv
    holdout: data/fmri/schaefer400_holdout.csv
    coordinates: data/fmri/schaefer400_xyz.csv
    keep: [0.05, 0.1, 0.2]
scale: 10..90:10  # millimetres within which all regions are joined
alpha: [-12, -10, -8, -6, -5, -4, -3, -2]
replicates: 3
keep: [0.05, 0.1, 0.2]  # so that `comparison` has the model at the same densities
