# What the jobs import. Snakemake itself stays outside.
channels:
  - conda-forge
dependencies:
  - python 3.14.*
  - h5py >=3.16
  - jinja2 >=3.1
  - matplotlib-base >=3.11
  - networkx >=3.7
  - numba >=0.65
  - numpy >=2.4
  - pandas >=3.0
  - pillow >=12.3
  - platformdirs >=4.13
  - pyarrow >=24
  - python-calamine >=0.6
  - pyyaml >=6.0.3
  - scipy >=1.18
  - seaborn-base >=0.13.2
  - tabulate >=0.10
  - tqdm >=4.70
  - pip
  - pip:
      - pymatreader>=1.3.1
