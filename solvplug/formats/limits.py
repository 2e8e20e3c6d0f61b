"""Sizes past which a file is refused. All are far above what real compounds need."""

MEGABYTE = 1 << 20

LINE_CHARACTERS = MEGABYTE
RECORD_CHARACTERS = 4 * MEGABYTE  # one SDF record
COLUMNS = 10_000

# A gzipped file streams, so it may be of any size, but no real one packs this well.
GZIP_RATIO = 500
GZIP_RATIO_APPLIES_FROM = 32 * MEGABYTE

# A workbook is held in memory.
WORKBOOK_UNPACKED_BYTES = 1024 * MEGABYTE
WORKBOOK_CELLS = 30_000_000  # the rectangles from A1 to each sheet's furthest value

# Excel's own.
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
