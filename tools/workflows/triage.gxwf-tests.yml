- doc: A CSV from Excel, with two very insoluble compounds and a salt
  job:
    library: {class: File, path: ../test-data/compounds.csv, filetype: csv}
  outputs:
    predictions:
      asserts:
        - {that: has_n_lines, n: 7}
    soluble:
      asserts:
        - {that: has_text_matching, expression: '\Asolvent_name\t.*\n.*nicotinamide.*\n.*paracetamol'}
        - {that: not_has_text, text: pyrene}
        - {that: not_has_text, text: dichlorobiphenyl}
        - {that: not_has_text, text: sodium benzoate}
