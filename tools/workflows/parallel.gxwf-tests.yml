- doc: Six compounds come back whole and in order, though the last part holds only a salt
  job:
    library: {class: File, path: ../test-data/compounds.csv, filetype: csv}
    parts: 4
    solvent: EtOH
  outputs:
    predictions:
      asserts:
        - {that: has_n_lines, n: 7}
        - {that: has_text_matching, expression: '\Asolvent_name\t.*\nethanol.*A-001\n.*A-002\n.*A-003\n.*A-004\n.*A-005\n.*failed.*A-006\n'}
