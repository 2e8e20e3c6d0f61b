class: GalaxyWorkflow
label: Triage a library by solubility in water
doc: >-
  Predicts solubility in water at 25 °C, keeps the compounds above 100 µM, and sorts them, most soluble first.
license: MIT
creator:
  - class: Organization
    name: solvplug
inputs:
  library:
    type: data
    doc: A table with a column of SMILES, or a SMILES or SDF file.
    position: {left: 0, top: 0}
  condition:
    type: string
    default: c4 > -4
    doc: Which rows to keep. Column 4 is log S in mol/L, so -4 is 100 µM.
    position: {left: 0, top: 140}
outputs:
  predictions:
    outputSource: Predict/table
  soluble:
    outputSource: Sort/out_file1
steps:
  Predict:
    doc: Compounds that fail are kept here, with the reason.
    tool_id: solvplug_solubility
    tool_version: 0.1.0+galaxy0
    position: {left: 320, top: 0}
    state:
      compounds: {source: dataset, dataset: {$link: library}}
      solvent: [7732-18-5]
      typed_solvents: null
      temperatures: [{temperature_c: 25}]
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
        allow_all_failed: false
        strict: false
  Filter:
    doc: Rows with no number are left out too.
    tool_id: Filter1
    tool_version: 1.1.1
    position: {left: 640, top: 100}
    state:
      input: {$link: Predict/table}
      cond: {$link: condition}
      header_lines: 1
  Sort:
    doc: Most soluble first.
    tool_id: sort1
    tool_version: 1.2.0
    position: {left: 960, top: 100}
    state:
      input: {$link: Filter/out_file1}
      column: "4"
      style: num
      order: DESC
      header_lines: 1
    out:
      out_file1:
        rename: Soluble compounds
