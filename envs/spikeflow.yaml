# What the jobs import. Snakemake itself stays outside.
channels:
  - conda-forge
dependencies:
  - python >=3.11,<3.14
  - h5py >=3.11
  - jinja2 >=3.1
  - matplotlib-base >=3.9
  - networkx >=3.3
  - numba >=0.61
  - numpy >=2.0
  - pandas >=2.2
  - pillow >=10
  - platformdirs >=4
  - pyarrow >=17
  - python-calamine >=0.5
  - pyyaml >=6
  - scipy >=1.15
  - seaborn-base >=0.13.2
  - tabulate >=0.9
  - tqdm >=4.66
  - pip
  - pip:
      - pymatreader>=1.3.1
