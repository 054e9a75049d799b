# The same kit from conda-forge. A test keeps this in step with pyproject.toml.
name: cbirlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15.*=*_cp315  # not the free-threaded build
  - beautifulsoup4>=4.13
  - cloudpickle>=3.1
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.6
  - markdown-it-py>=4.0
  - numpy>=2.5
  - platformdirs>=4.5
  - pooch>=1.9
  - threadpoolctl>=3.6
  - tqdm>=4.67
  - typer>=0.27
  - pip
  - pip:
      # conda-forge's Pillow cannot read AVIF, and Matplotlib and scikit-image would bring it in.
      - matplotlib>=3.11
      - pillow>=13.0
      - scikit-image>=0.27.0rc1
      - pillow-heif>=1.10
      - faiss-cpu>=1.15.1; sys_platform != 'win32'
      - opencv-python-headless>=5.0
      - imagecodecs>=2027.1.1
      - tifffile>=2026.8.1
      # These, or their dependencies, have no conda-forge build for Python 3.15.
      - anywidget>=0.11
      - jupyterlab>=4.6
      - jupytext>=1.19
      - numba>=0.68
      - pandas>=3.0
      - scikit-learn>=1.9
      - scipy>=1.18
      - --editable .
