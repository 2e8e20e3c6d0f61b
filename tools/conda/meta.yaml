{% set version = "0.1.0" %}

package:
  name: solvplug-suite
  version: {{ version }}

source:
  git_url: ../..

build:
  number: 0

outputs:
  - name: solvplug
    build:
      noarch: python
      script: python -m pip install . --no-deps --no-build-isolation -vv
      entry_points:
        - solvplug = solvplug.cli.main:main
    requirements:
      host:
        - python >=3.11
        - hatchling >=1.27
        - pip
      run:
        - python >=3.11
        - charset-normalizer >=3.3
        - click >=8.2
        - numpy >=1.26
        - onnx >=1.17
        - onnxruntime >=1.20
        - python-calamine >=0.12
        - rdkit >=2025.3
        - rich >=13
        - xlsxwriter >=3.2
        # The plot and xtb extras
        - matplotlib-base >=3.9
        - opentsne >=1.0.2
        - scikit-learn >=1.5
        - tblite-python >=0.5
        - threadpoolctl >=3.5
    test:
      commands:
        - solvplug models verify
        - solvplug solubility --smiles "Oc1ccccc1"

  - name: solvplug-train
    build:
      noarch: generic
    requirements:
      run:
        - {{ pin_subpackage("solvplug", exact=True) }}
        - gensim >=4.3
        - gpy >=1.13
        - lightgbm >=4.5
        - mol2vec >=0.2.2
        - optuna >=4
        - pandas >=2.2
        - skl2onnx >=1.18
        - tensorflow-cpu >=2.18
        - tf2onnx >=1.17
    test:
      imports:
        - solvplug.training.joint.trainer

about:
  license: MIT
  license_file: LICENSE
  summary: Solvation free energy, solubility and partition in any solvent, with error bars
