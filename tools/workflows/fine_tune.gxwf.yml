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
    doc: A table with the columns smiles, solvent, temperature_c if it varies, and log_s or mg_ml.
  held_back:
    type: data
    doc: A table of the same form, for other compounds.
  new_compounds:
    type: data
    doc: A table with a column of SMILES, or a SMILES or SDF file.
  solvent:
    type: string
    default: water
    doc: The solvent to predict the new compounds in.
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
    in:
      measurements: measurements
    state:
      name: in-house@1
      learner:
        family: joint
        model: {source: installed, installed: joint@1}
  Check:
    doc: Scores the new model on compounds that it has not seen.
    tool_id: solvplug_evaluate
    tool_version: 0.1.0+galaxy0
    position: {left: 700, top: 0}
    in:
      measurements: held_back
      subject|model|packed: Train/packed
    state:
      subject:
        kind: model
        model: {source: history}
  Predict:
    doc: Uses the new model.
    tool_id: solvplug_solubility
    tool_version: 0.1.0+galaxy0
    position: {left: 700, top: 440}
    in:
      compounds|dataset: new_compounds
      model|packed: Train/packed
      typed_solvents: solvent
    state:
      compounds: {source: dataset}
      model: {source: history}
      output_format: tsv
