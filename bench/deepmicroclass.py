"""deepmicroclass.py FASTA: each contig's name and its best class by DeepMicroClass, in Diadem's words."""

import csv
import sys
import tempfile
from contextlib import redirect_stdout
from importlib.resources import files
from pathlib import Path

from DeepMicroClass.predict import predict

# Its five scores are for eukaryotes, their viruses, plasmids, prokaryotes and their viruses.
LABELS = {"1": "eukarya", "2": "virus", "3": "prokarya", "4": "prokarya", "5": "virus"}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with redirect_stdout(sys.stderr):
            predict(sys.argv[1], str(files("DeepMicroClass") / "model.ckpt"), folder, device="cpu")
        (table,) = Path(folder).iterdir()
        for name, *_, best in list(csv.reader(table.read_text().splitlines(), delimiter="\t"))[1:]:
            print(name, LABELS[best], sep="\t")


if __name__ == "__main__":
    main()
