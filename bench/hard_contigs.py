"""Inputs unlike a clean genome. Records are named class|kind|genus|number, as contig_scores reads them."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from rrna_genes import is_for_benchmarks, rrna_genes
from sequences import Record, with_errors

ERROR_PERCENTS = [1, 3, 10]
SATELLITE_UNITS = ["GGAAT", "GGGGCC", "AATAT", "G", "TTAGGG", "CA", "AAGAG", "CAG"]
LENGTH = 5000
# The share of each class in a typical assembly.
MIX = {"bacteria": 0.94, "archaea": 0.03, "eukarya": 0.026, "mitochondrion": 0.002, "plastid": 0.002}
PROKARYOTES = {"bacteria": 0.97, "archaea": 0.03}


def noisy(pieces: Sequence[Record], chance: random.Random) -> Iterator[Record]:
    for (name, bases), percent in product(pieces, ERROR_PERCENTS):
        true_class, _, rest = name.split("|", 2)
        yield f"{true_class}|{percent}%_errors|{rest}", with_errors(bases, percent / 100, chance)


def classless(bacteria: Sequence[Record], chance: random.Random) -> Iterator[Record]:
    """Arrays of known units and of random ones, whose copies differ by up to 20%; random DNA; shuffled bacteria."""
    units = SATELLITE_UNITS + ["".join(chance.choices("ACGT", k=size)) for size in (3, 7, 10, 23, 68, 171, 178, 359)]
    for number, unit in enumerate(units):
        for percent in (0, 1, 2, 5, 10, 15, 20):
            array = (unit * LENGTH)[:LENGTH]
            yield f"satellite|arrays|{number}|{percent}", with_errors(array, percent / 100, chance)
    for number in range(500):
        yield f"unknown|random|any|{number}", "".join(chance.choices("ACGT", k=LENGTH))
    for name, bases in bacteria[::4]:
        yield f"unknown|shuffled|{name.split('|', 2)[2]}", "".join(chance.sample(bases, len(bases)))


def left_out_rrna() -> Iterator[Record]:
    """The genes of the genera that the corpus leaves out, and an operon where a genus has both subunits."""
    genes = rrna_genes()
    for name in ("bacteria", "archaea", "eukarya"):
        small, large = (
            {g: bases for g, bases in genes[name][s].items() if is_for_benchmarks(g)} for s in ("SSU", "LSU")
        )
        yield from ((f"{name}|rRNA_genes|{genus}|small", bases) for genus, bases in small.items())
        yield from ((f"{name}|rRNA_genes|{genus}|large", bases) for genus, bases in large.items())
        yield from (
            (f"{name}|rRNA_operons|{genus}|0", small[genus] + large[genus]) for genus in small if genus in large
        )


def sample_of(pieces: Iterable[Record], shares: Mapping[str, float], size: int, chance: random.Random) -> list[Record]:
    """Pieces in these shares. Within a class, each is used as often as any other, give or take once."""
    of_class: dict[str, list[Record]] = {name: [] for name in shares}
    for piece in pieces:
        of_class.get(piece[0].split("|")[0], []).append(piece)
    sample = []
    for name, share in shares.items():
        rounds, rest = divmod(round(share * size), len(of_class[name]))
        sample += of_class[name] * rounds + chance.sample(of_class[name], rest)
    return sample
