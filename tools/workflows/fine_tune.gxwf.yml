class: GalaxyWorkflow
label: Adapt the model to in-house solubilities
doc: >-
  Fine-tunes the general model on your solubilities, checks it on measurements that you held back, and predicts new compounds.
license: MIT
creator:
  - class: Organization
    name: solvplug
inputs:
  measurements:
    type: data
    doc: A table with the columns smiles, solvent, temperature_c unless it is 25 °C, and log_s or mg_ml.
    position: {left: 0, top: 0}
  held_back:
    type: data
    doc: A table of the same form, for other compounds.
    position: {left: 0, top: 140}
  new_compounds:
    type: data
    doc: A table with a column of SMILES, or a SMILES or SDF file.
    position: {left: 0, top: 280}
  solvent:
    type: string
    default: water
    doc: The solvent to predict the new compounds in.
    position: {left: 0, top: 420}
outputs:
  model:
    outputSource: Train/packed
  before_and_after:
    outputSource: Train/metrics
  accuracy:
    outputSource: Check/metrics
  picture:
    outputSource: Check/picture
  predictions:
    outputSource: Predict/table
steps:
  Train:
    doc: Starts from the general model.
    tool_id: solvplug_train
    tool_version: 0.1.0+galaxy0
    position: {left: 320, top: 0}
    state:
      measurements: {$link: measurements}
      solvent: null
      name: in-house@1
      learner:
        family: joint
        model: {source: installed, installed: joint@1}
      validation: {folds: 5, trials: 0, seed: 0}
      reading:
        smiles_column: null
        solvent_column: null
        target_column: null
        quantity: null
        splits_column: null
        salts: refuse
  Check:
    doc: Scores the new model on compounds that it has not seen.
    tool_id: solvplug_evaluate
    tool_version: 0.1.0+galaxy0
    position: {left: 700, top: 0}
    state:
      measurements: {$link: held_back}
      solvent: null
      subject:
        kind: model
        model: {source: history, packed: {$link: Train/packed}}
      reading:
        smiles_column: null
        solvent_column: null
        target_column: null
        quantity: null
        splits_column: null
        salts: refuse
  Predict:
    doc: Uses the new model.
    tool_id: solvplug_solubility
    tool_version: 0.1.0+galaxy0
    position: {left: 700, top: 440}
    state:
      compounds: {source: dataset, dataset: {$link: new_compounds}}
      solvent: null
      typed_solvents: {$link: solvent}
      temperatures: []
      measured: null
      model: {source: history, packed: {$link: Train/packed}}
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
