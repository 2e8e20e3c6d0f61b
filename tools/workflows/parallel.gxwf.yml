class: GalaxyWorkflow
label: Predict a large library in parallel
doc: >-
  Splits a library into parts, predicts each part's solubility in a job of its own, and merges the results in the library's order.
license: MIT
creator:
  - class: Organization
    name: solvplug
inputs:
  library:
    type: data
    doc: A table with a column of SMILES, or a SMILES or SDF file.
    position: {left: 0, top: 0}
  parts:
    type: int
    default: 10
    doc: The number of jobs.
    position: {left: 0, top: 140}
  solvent:
    type: string
    default: water
    doc: A name, an abbreviation, a CAS number or a SMILES.
    position: {left: 0, top: 280}
outputs:
  predictions:
    outputSource: Merge/table
steps:
  Split:
    doc: Every part gets the header.
    tool_id: solvplug_split
    tool_version: 0.1.0+galaxy0
    position: {left: 320, top: 0}
    state:
      library: {$link: library}
      parts: {$link: parts}
    out:
      pieces: {hide: true}
  Predict:
    doc: Galaxy runs one job for each part.
    tool_id: solvplug_solubility
    tool_version: 0.1.0+galaxy0
    position: {left: 640, top: 100}
    state:
      compounds: {source: dataset, dataset: {$link: Split/pieces}}
      solvent: null
      typed_solvents: {$link: solvent}
      temperatures: []
      measured: null
      model: {source: installed, installed: joint@1}
      output_format: tsv
      results_first: true
      reading:
        salts: refuse
        smiles_column: null
        solvent_column: null
        temperature_c_column: null
        mp_column: null
        allow_all_failed: true
        strict: false
    out:
      table: {hide: true}
  Merge:
    doc: One header, and the rows in the library's order.
    tool_id: solvplug_merge
    tool_version: 0.1.0+galaxy0
    position: {left: 960, top: 100}
    state:
      tables: {$link: Predict/table}
