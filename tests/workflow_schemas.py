"""workflow_schemas.py WORKFLOWS SHEET...: the engines' schemas and environments agree. Prints each sheet's verdict."""

import csv
import json
import re
import sys
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator

nextflow, snakemake = Path(sys.argv[1], "nextflow"), Path(sys.argv[1], "snakemake")


def load(path):
    return yaml.safe_load(path.read_text())


def validator(schema):
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


parameters = json.loads((nextflow / "nextflow_schema.json").read_text())
settings = load(snakemake / "workflow/schemas/config.schema.yaml")
assert {"$id", "title", "description"} <= parameters.keys()
assert parameters["properties"].keys() - {"container", "help"} == settings["properties"].keys()
for schema in (parameters, settings):
    validator(schema).validate(load(snakemake / "config/config.yaml"))
assert load(snakemake / ".snakemake-workflow-catalog.yml")["usage"]["software-stack-deployment"]["conda"]

for module in nextflow.glob("modules/**/main.nf"):
    (name,) = re.findall(r'conda "\$\{moduleDir\}/(.*)"', module.read_text())
    environment = (module.parent / name).resolve()
    assert load(environment) == load(snakemake / f"workflow/envs/{environment.parent.name}.yaml"), module

of_sheet = validator(json.loads((nextflow / parameters["properties"]["input"]["schema"]).read_text()))
of_row = validator(load(snakemake / "workflow/schemas/samples.schema.yaml"))
assert of_sheet.schema["items"]["properties"].keys() == of_row.schema["properties"].keys()
for sheet in map(Path, sys.argv[2:]):
    cells = csv.DictReader(sheet.open(), delimiter="\t" if sheet.suffix == ".tsv" else ",")
    rows = [{heading: cell for heading, cell in row.items() if cell} for row in cells]
    assert of_sheet.is_valid(rows) == all(map(of_row.is_valid, rows)), sheet
    print("valid" if of_sheet.is_valid(rows) else "invalid")
