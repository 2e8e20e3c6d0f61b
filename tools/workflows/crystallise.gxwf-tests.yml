- doc: Three compounds from an SDF, one of them with measurements
  job:
    compounds: {class: File, path: ../test-data/compounds.sdf, filetype: sdf}
    measurements: {class: File, path: ../test-data/measured.tsv, filetype: tabular}
  outputs:
    shortlist:
      asserts:
        - {that: has_n_lines, n: 16}
        - {that: has_line_matching, expression: 'rank\t.*yield_percent.*'}
        - {that: has_line_matching, expression: '[1-5]\t.*\tbenzoic acid\t.*', n: 5}
    picture:
      asserts:
        - {that: has_size, min: 5000}
