# Whoever publishes the suite sets the owner and the two addresses, which are placeholders.
owner: solvplug
homepage_url: https://example.org/solvplug
remote_repository_url: https://example.org/solvplug/tree/main/tools
description: Solubility, solvation free energy and partition in any solvent, with error bars
long_description: |
  Predicts how well a compound dissolves, and in what, from its structure. Ranks solvents for dissolving,
  crystallising and extracting, explains a prediction atom by atom, and trains on a laboratory's own measurements.
categories:
  - Computational chemistry
repositories:
  solvplug:
    include:
      - source: ["*.xml", "*.py", tool_data_table_conf.xml.sample, "test-data/**"]
      - &data_tables
        source: ../tool_data/*.loc.sample
        strip_components: 2
        destination: tool-data/
  data_manager_solvplug:
    description: Installs a packed solvplug model for every user
    categories:
      - Data Managers
    include:
      - source: [data_manager/*.xml, data_manager/*.py]
        strip_components: 1
      - source: [tool_data_table_conf.xml.sample, "test-data/*.zip"]
      - *data_tables
suite:
  name: suite_solvplug
  description: Solubility, solvation free energy and partition in any solvent, with error bars
