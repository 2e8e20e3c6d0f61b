"""Install a packed model into the output's folder, and describe it to Galaxy as a row of the data table."""

import json
import subprocess
import sys
from pathlib import Path

pack, labels_in_use, output = map(Path, sys.argv[1:])
zoo = Path(json.loads(output.read_text())["output_data"][0]["extra_files_path"])
if subprocess.run(["solvplug", "models", "install", pack, "--zoo", zoo], check=False).returncode:
    sys.exit(1)
(manifest_file,) = zoo.glob("*/*/manifest.json")
manifest = json.loads(manifest_file.read_text(encoding="utf-8"))
name, version = manifest["name"], manifest["version"]
if f"{name}@{version}" in labels_in_use.read_text(encoding="utf-8").split():
    sys.exit(
        f"{name}@{version} is already installed, and saved workflows may rely on its numbers."
        " Give the new model another name or version."
    )
row = {
    "value": f"{name}@{version}",
    "name": f"{name}, version {version}: {manifest['description']}",
    "family": manifest["family"],
    "targets": " ".join(manifest["targets"]),
    "path": f"{name}/{version}",
}
# A tab or a line end inside a field would damage the table's file.
row = {column: " ".join(text.split()) for column, text in row.items()}
output.write_text(json.dumps({"data_tables": {"solvplug_models": [row]}}))
