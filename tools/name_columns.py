"""Give Galaxy the header of each table in the job's folder: it does not read one from a tabular dataset."""

import csv
import json
from pathlib import Path

outputs = {}
for table in Path().glob("*.tsv"):
    with table.open(encoding="utf-8", newline="") as lines:
        outputs[table.stem] = {"metadata": {"column_names": next(csv.reader(lines, csv.excel_tab), [])}}
Path("galaxy.json").write_text(json.dumps(outputs))
