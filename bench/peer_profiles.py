"""What sylph, and Kraken2 with Bracken, make of a sample: each species' share of its sequence."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pysylph
from contig_corpus import table
from measure import command, run
from mock_communities import Mock
from read_models import THREADS, kraken_index
from read_queries import Reference, species_of
from sequences import read_fasta

Shares = dict[str, float]
BRACKEN_LENGTHS = {False: 150, True: 5000}  # by whether the reads are long


@cache
def sylph_profiler(reference: Reference) -> Any:
    sketcher = pysylph.Sketcher()
    sketches = (
        sketcher.sketch_genome(str(number), [bases for _, bases in read_fasta(reference.table.parent / row["genome"])])
        for number, row in enumerate(table(reference.table))
    )
    return pysylph.Profiler(pysylph.Database(sketches), minimum_ani=None, seq_id=None)


def fastq_bases(path: Path) -> Iterator[str]:
    with path.open() as lines:
        yield from (line.strip() for line in itertools.islice(lines, 1, None, 4))


def sylph(reference: Reference, mock: Mock) -> Shares:
    sketcher, rows, shares = pysylph.Sketcher(), table(reference.table), Shares()
    if mock.long:
        sample = sketcher.sketch_single("sample", (bases for _, bases in read_fasta(mock.reads[0])))
    else:
        sample = sketcher.sketch_paired("sample", *map(fastq_bases, mock.reads))
    for found in sylph_profiler(reference).profile(sample):
        species = species_of(rows[int(found.genome_sketch.name)])
        shares[species] = shares.get(species, 0) + found.sequence_abundance
    return shares


def bracken(reference: Reference, mock: Mock, level: str = "S") -> Shares:
    """From the folder that the variable BRACKEN names. It counts taxa of ten reads or more, as by default."""
    folder, index = Path(os.environ["BRACKEN"]), kraken_index(reference.table, reference.work)
    length, report, result = (
        BRACKEN_LENGTHS[mock.long],
        reference.work / "mock.kreport",
        reference.work / "mock.bracken",
    )
    if not (index / f"database{length}mers.kmer_distrib").exists():
        kraken = ["-x", os.environ["KRAKEN2"]] if "KRAKEN2" in os.environ else []
        run(command(folder / "bracken-build", "-d", index, "-t", THREADS, "-l", length, *kraken))
    if level == "S":  # the genera follow, from the same report
        run(f"{reference.kraken(mock.reads)} {command('--output', '/dev/null', '--report', report)}")
    run(command(folder / "bracken", "-d", index, "-i", report, "-o", result, "-r", length, "-l", level))
    return {row["name"]: float(row["new_est_reads"]) for row in table(result)}


def remembered(path: Path, make: Callable[[], dict[str, Shares]]) -> dict[str, Shares]:
    if not path.exists():
        path.write_text(json.dumps(make()))
    shares: dict[str, Shares] = json.loads(path.read_text())
    return shares


def peer_shares(reference: Reference, mock: Mock) -> dict[str, Shares]:
    """Under the keys sylph, bracken and bracken_genera. They are kept in the scratch folder."""
    return remembered(
        reference.work / f"{mock.reads[0].name}.peers.json",
        lambda: {
            "sylph": sylph(reference, mock),
            "bracken": bracken(reference, mock),
            "bracken_genera": bracken(reference, mock, "G"),
        },
    )
