"""FASTA records named genus|anything, as the contig corpus and its benchmarks have them."""

from __future__ import annotations

import gzip
import random
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

Record = tuple[str, str]  # a header and its letters


def read_fasta(path: Path) -> Iterator[Record]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        for record in f"\n{file.read()}".split("\n>")[1:]:
            header, _, bases = record.partition("\n")
            yield header, bases.replace("\n", "")


def write_fasta(path: Path, records: Iterable[Record]) -> None:
    with path.open("w") as file:
        file.writelines(f">{header}\n{bases}\n" for header, bases in records)


def genus_of(header: str) -> str:
    return header.split("|")[0]


def by_genus(records: Iterable[Record]) -> dict[str, list[Record]]:
    genera = defaultdict(list)
    for record in records:
        genera[genus_of(record[0])].append(record)
    return genera


def fold_of(genus: str, folds: int) -> int:
    """The same on every machine, and in every class that has the genus."""
    return zlib.crc32(genus.encode()) % folds


def reverse_complement(bases: str) -> str:
    return bases.translate(str.maketrans("ACGT", "TGCA"))[::-1]


def with_errors(bases: str, rate: float, chance: random.Random) -> str:
    """Half of the errors are substitutions, a quarter insertions and a quarter deletions."""
    letters = list(bases)
    for place in chance.sample(range(len(bases)), round(rate * len(bases))):
        other = chance.choice("ACGT".replace(bases[place], ""))
        letters[place] = chance.choice([other, other, "", bases[place] + chance.choice("ACGT")])
    return "".join(letters)
