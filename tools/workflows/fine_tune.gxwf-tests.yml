- doc: The trained model is checked, and makes the predictions
  job:
    measurements: {class: File, path: ../test-data/in_house.csv, filetype: csv}
    held_back: {class: File, path: ../test-data/held_back.csv, filetype: csv}
    new_compounds: {class: File, path: ../test-data/compounds.sdf, filetype: sdf}
    solvent: ethanol
  outputs:
    accuracy:
      asserts:
        - {that: has_line_matching, expression: '[^\t]+\t8\t.*'}
    predictions:
      asserts:
        - {that: has_line_matching, expression: 'ethanol\tCCO\t25\t-?\d\.\d{3}\t.*\tin-house@1\t.*', n: 3}
