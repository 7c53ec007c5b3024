"""workflow_page.py OUTDIR ENGINE: the MultiQC page draws the cohort tables' numbers, and lists the versions."""

import csv
import json
import sys
from pathlib import Path

results, engine = Path(sys.argv[1]), sys.argv[2]
data = results / "multiqc/multiqc_report_data"
plots = json.loads((data / "multiqc_data.json").read_text())["report_plot_data"]
assert len(plots) == 3, list(plots)
for kind in ("contigs", "reads"):
    (chart,) = (plot["datasets"][0] for name, plot in plots.items() if name.startswith(f"diadem_{kind}"))
    drawn = {(cat["name"], s): n for cat in chart["cats"] for s, n in zip(chart["samples"], cat["data"]) if n}
    header, *rows = csv.reader((results / f"cohort/{kind}.counts.tsv").open(), delimiter="\t")
    counted = {(row[0], s): int(n) for row in rows for s, n in zip(header[1:], row[1:]) if int(n)}
    assert drawn == counted, (drawn, counted)
explained = csv.DictReader((data / "multiqc_diadem_explained.txt").open(), delimiter="\t")
shown = {row["Sample"]: (float(row["known"]), row["library"]) for row in explained}
profiles = (next(csv.DictReader(path.open(), delimiter="\t")) for path in results.glob("reads/*.profile.tsv"))
assert shown == {row["sample"]: (float(row["percent_known"]), row["library"]) for row in profiles}, shown
listed = (data / "multiqc_software_versions.txt").read_text().split()
assert {"diadem", "krona", engine} <= set(listed), listed
