name: edukmeans
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - numpy
  - matplotlib-base
  - pandas
  - jupyterlab
  - ipywidgets
  - pip
  - pip:
      - .
