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
  measurements:
    type: data
    optional: true
    doc: Any solubilities that you have measured, with columns smiles, solvent, temperature_c and mg_ml.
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
    in:
      compounds|dataset: compounds
      measured: measurements
    state:
      compounds: {source: dataset}
      model: {source: installed, installed: joint@1}
      output_format: tsv
  Keep the best five:
    doc: Column 1 is the solvent's rank for that compound.
    tool_id: Filter1
    tool_version: 1.1.1
    position: {left: 640, top: 0}
    in:
      input: Rank solvents/table
    state:
      cond: c1 <= 5
      header_lines: 1
    out:
      out_file1:
        rename: The best five solvents for each compound
