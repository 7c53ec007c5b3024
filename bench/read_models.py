"""Diadem's model and Kraken2's index of the same reference, each built once in the scratch folder."""

from __future__ import annotations

import csv
import os
from pathlib import Path

from measure import command, run
from sequences import read_fasta

THREADS = 2
ART_SETTINGS = "-na -ss HS25 -p -l 150 -m 400 -s 50 -rs 1"
KRAKEN_RANKS = dict(zip("dpcofgs", ["superkingdom", "phylum", "class", "order", "family", "genus", "species"]))


def kraken_program(name: str) -> Path:
    """From the folder that the variable KRAKEN2 names, or else from PATH."""
    return Path(os.environ.get("KRAKEN2", ""), name)


def kraken_version() -> str:
    return f"Kraken2 {run(command(kraken_program('kraken2'), '--version')).split()[2]}"


def diadem_model(reference: Path, work: Path) -> Path:
    """Made again by a newer build, so that whatever is kept by its date is that build's too."""
    model, program = work / "reference.model", Path(run("command -v diadem").strip())
    if not model.exists() or model.stat().st_mtime < program.stat().st_mtime:
        run(command("diadem", "train", "-t", THREADS, "-o", model, reference))
    return model


def prepare_kraken(reference: Path, index: Path) -> None:
    """Writes the taxonomy and the library that kraken2-build needs, so that it downloads nothing."""
    taxids = {"": 1}
    nodes, names = ["1\t|\t1\t|\tno rank\t|\n"], ["1\t|\troot\t|\t\t|\tscientific name\t|\n"]
    (index / "taxonomy").mkdir(parents=True, exist_ok=True)
    with reference.open() as table, (index / "genomes.fa").open("w") as library:
        for number, row in enumerate(csv.DictReader(table, delimiter="\t")):
            parent = 1
            for taxon in row["lineage"].split(";"):
                if taxon not in taxids:
                    taxids[taxon] = len(taxids) + 1
                    nodes.append(f"{taxids[taxon]}\t|\t{parent}\t|\t{KRAKEN_RANKS[taxon[0]]}\t|\n")
                    names.append(f"{taxids[taxon]}\t|\t{taxon[3:]}\t|\t\t|\tscientific name\t|\n")
                parent = taxids[taxon]
            for at, (_, bases) in enumerate(read_fasta(reference.parent / row["genome"])):
                library.write(f">g{number}_{at}|kraken:taxid|{parent}\n{bases}\n")
    (index / "taxonomy" / "nodes.dmp").write_text("".join(nodes))
    (index / "taxonomy" / "names.dmp").write_text("".join(names))
    run(command(kraken_program("kraken2-build"), "--db", index, "--add-to-library", index / "genomes.fa"))


def kraken_index(reference: Path, work: Path) -> Path:
    index = work / "kraken2"
    if not (index / "hash.k2d").exists():
        prepare_kraken(reference, index)
        run(command(kraken_program("kraken2-build"), "--db", index, "--build", "--threads", THREADS))
    return index
