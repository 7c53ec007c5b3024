"""Writes the reference that the read engine's default weights are fitted to, with a label for each genome.

It holds the wide genomes that are neither in a benchmark's reference nor a query. Most are bins without a name, so
their species and genera are model-labelled: clusters by Mash distance.
"""

from __future__ import annotations

import argparse
import subprocess
from collections.abc import Sequence
from pathlib import Path

from contig_corpus import table

# The usual bound of a species, and the distance that best parts the genera of the named ones among these genomes.
SPECIES_DISTANCE, GENUS_DISTANCE = 0.05, 0.24
SAME_GENOME_DISTANCE = 0.001  # one that a benchmark has under another accession
FARTHEST = 0.4  # Mash cannot measure more, and gives 1

Lineage = dict[str, str]  # by the letter of each rank


def lineage_of(row: dict[str, str]) -> Lineage:
    return {name[0]: name[3:] for name in row["lineage"].split(";") if name}


def sketch(genomes: Sequence[Path], path: Path) -> Path:
    subprocess.run(["mash", "sketch", "-p", "2", "-s", "20000", "-o", path, *genomes], check=True, capture_output=True)
    return path


def distances(columns: Path, rows: Path) -> list[list[float]]:
    done = subprocess.run(["mash", "dist", "-p", "2", "-t", columns, rows], check=True, capture_output=True, text=True)
    return [[min(float(cell), FARTHEST) for cell in row.split("\t")[1:]] for row in done.stdout.splitlines()[1:]]


def clusters(apart: list[list[float]], members: list[int], bound: float) -> list[list[int]]:
    """By average linkage."""
    groups = {member: [member] for member in members}
    between = {(a, b): apart[a][b] for a in members for b in members if a < b}
    while between and between[nearest := min(between, key=between.__getitem__)] <= bound:
        kept, joined = nearest
        share = len(groups[joined]) / (len(groups[kept]) + len(groups[joined]))
        groups[kept] += groups.pop(joined)
        del between[nearest]
        for other in groups.keys() - {kept}:
            pair = min(kept, other), max(kept, other)
            between[pair] += share * (between.pop((min(joined, other), max(joined, other))) - between[pair])
    return list(groups.values())


def complete(lineages: list[Lineage], apart: list[list[float]], members: list[int]) -> None:
    """A genome without a genus takes the fullest lineage of its cluster. Names that are given stay."""
    species = {member: group[0] for group in clusters(apart, members, SPECIES_DISTANCE) for member in group}
    for group in clusters(apart, members, GENUS_DISTANCE):
        fullest = max((lineages[member] for member in group), key=len)
        genus = {"g": f"Genus{group[0]}"} | {rank: name for rank, name in fullest.items() if rank != "s"}
        for member in group:
            lineage = lineages[member] if "g" in lineages[member] else genus
            lineages[member] = {"s": f"{lineage['g']} sp{species[member]}"} | lineage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "data", "wide", "out":
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    taken = {row["id"] for row in table(given.data / "sources.tsv") if row["set"] == "reads"}
    rows = table(given.data / "wide/genomes.tsv")
    rows = [row for row in rows if row["reads"] == "0" and not row["query"] and row["id"] not in taken]
    files = {path.name.removesuffix(".gz").removesuffix(".fa"): path for path in given.wide.glob("genomes/*")}
    paths = [files[row["id"]].resolve() for row in rows]
    benchmarked = [
        given.wide / row["genome"] for name in ("reference", "queries") for row in table(given.wide / f"{name}.tsv")
    ]
    own = sketch(paths, given.out / "own.msh")
    to_benchmarks = distances(sketch(benchmarked, given.out / "benchmarked.msh"), own)
    members = [number for number, row in enumerate(to_benchmarks) if min(row) > SAME_GENOME_DISTANCE]
    lineages = [lineage_of(row) for row in rows]
    complete(lineages, distances(own, own), members)
    with (given.out / "reference.tsv").open("w") as reference:
        reference.write("genome\tlabel\tlineage\n")
        for member in members:
            lineage = ";".join(f"{rank}__{lineages[member][rank]}" for rank in "dpcofgs" if rank in lineages[member])
            reference.write(f"{paths[member]}\t{rows[member]['id']}\t{lineage}\n")


if __name__ == "__main__":
    main()
