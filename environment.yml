# From the repository's root: conda env create -f environment.yml && conda activate coco
name: coco
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  # pyproject.toml is the one list of libraries: jupyterlab, streamlit, plotly, umap-learn, gensim, pandas...
  - pip:
      - --editable .
