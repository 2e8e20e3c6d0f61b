class: GalaxyWorkflow
label: Choose a crystallisation solvent
doc: >-
  Ranks the usual laboratory solvents for a cooling crystallisation, and lists the best five for each compound.
license: MIT
creator:
  - class: Organization
    name: solvplug
inputs:
  compounds:
    type: data
    doc: A table with a column of SMILES, or a SMILES, SDF or MOL file.
    position: {left: 0, top: 0}
  measurements:
    type: data
    optional: true
    doc: Any solubilities that you have measured, with columns smiles, solvent, temperature_c and mg_ml.
    position: {left: 0, top: 140}
outputs:
  ranking:
    outputSource: Rank solvents/table
  picture:
    outputSource: Rank solvents/picture
  shortlist:
    outputSource: Keep the best five/out_file1
steps:
  Rank solvents:
    doc: Works out the volume and the yield in each solvent.
    tool_id: solvplug_screen_crystallise
    tool_version: 0.1.0+galaxy0
    position: {left: 320, top: 0}
    state:
      compounds: {source: dataset, dataset: {$link: compounds}}
      solvent: null
      typed_solvents: null
      measured: {$link: measurements}
      impurity: null
      process: {hot_c: null, cold_c: null, min_volumes: 3, max_volumes: 50, impurity_percent: 5}
      filters: {min_ich_class: null, worst_chem21: null, min_bp_c: null, max_bp_c: null, top: null}
      model: {source: installed, installed: joint@1}
      plot_kind: auto
      output_format: tsv
      results_first: true
      reading: {salts: refuse, smiles_column: null, strict: false}
  Keep the best five:
    doc: Column 1 is the solvent's rank for that compound.
    tool_id: Filter1
    tool_version: 1.1.1
    position: {left: 640, top: 0}
    state:
      input: {$link: Rank solvents/table}
      cond: c1 <= 5
      header_lines: 1
    out:
      out_file1:
        rename: The best five solvents for each compound
