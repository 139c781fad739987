# What the jobs import. Snakemake itself stays outside.
channels:
  - conda-forge
dependencies:
  - python >=3.11,<3.14
  - matplotlib-base >=3.9
  - numba >=0.61
  - numpy >=2.0
  - pandas >=2.2
  - platformdirs >=4
  - pyarrow >=17
  - scipy >=1.15
  - seaborn-base >=0.13.2
  - tabulate >=0.9
  - tqdm >=4.66
  - pip
  - pip:
      - powerlaw>=2.0
