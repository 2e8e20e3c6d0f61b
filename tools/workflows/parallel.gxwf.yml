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
  parts:
    type: int
    default: 10
    doc: The number of jobs.
  solvent:
    type: string
    default: water
    doc: A name, an abbreviation, a CAS number or a SMILES.
outputs:
  predictions:
    outputSource: Merge/table
steps:
  Split:
    doc: Every part gets the header.
    tool_id: solvplug_split
    tool_version: 0.1.0+galaxy0
    position: {left: 320, top: 0}
    in:
      library: library
      parts: parts
    out:
      pieces: {hide: true}
  Predict:
    doc: Galaxy runs one job for each part.
    tool_id: solvplug_solubility
    tool_version: 0.1.0+galaxy0
    position: {left: 640, top: 100}
    in:
      compounds|dataset: Split/pieces
      typed_solvents: solvent
    state:
      compounds: {source: dataset}
      model: {source: installed, installed: joint@1}
      output_format: tsv
      reading: {allow_all_failed: true}
    out:
      table: {hide: true}
  Merge:
    doc: One header, and the rows in the library's order.
    tool_id: solvplug_merge
    tool_version: 0.1.0+galaxy0
    position: {left: 960, top: 100}
    in:
      tables: Predict/table
