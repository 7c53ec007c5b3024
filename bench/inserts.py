"""Eukaryotic scaffolds with foreign inserts, and how well regions recover them."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

from contig_scores import final_labels, right_labels
from sequences import Record, by_genus

LENGTHS = [3000, 10_000, 60_000]
KINDS = {"bacterial": ["bacteria"], "organelle": ["mitochondrion", "plastid"]}
LEAST_HOST, MOST_HOST, MARGIN = 100_000, 200_000, 10_000
COPIES = 8  # of each host, for each kind and length

Stretch = tuple[int, int, str]  # a start, an end and a class


@dataclass(frozen=True)
class Scaffold:
    genus: str
    kind: str
    insert: Stretch
    bases: str


def joined(records: Iterable[Record]) -> dict[str, str]:
    return {genus: "".join(bases for _, bases in own) for genus, own in by_genus(records).items()}


def piece_of(bases: str, length: int, chance: random.Random) -> str:
    start = chance.randrange(len(bases) - length + 1)
    return bases[start : start + length]


def scaffolds(genera: dict[str, dict[str, str]], chance: random.Random) -> Iterator[Scaffold]:
    """`genera` has the joined records of each class and genus. A scaffold has one insert, of a random genus."""
    hosts = {genus: bases for genus, bases in genera["eukarya"].items() if len(bases) >= LEAST_HOST}
    for kind, classes in KINDS.items():
        for length in LENGTHS:
            donors = {name: [bases for bases in genera[name].values() if len(bases) >= length] for name in classes}
            for genus, whole in hosts.items():
                for copy in range(COPIES):
                    name = classes[copy % len(classes)]
                    host = piece_of(whole, min(len(whole), MOST_HOST), chance)
                    at = chance.randrange(MARGIN, len(host) - MARGIN)
                    insert = piece_of(chance.choice(donors[name]), length, chance)
                    yield Scaffold(genus, kind, (at, at + length, name), host[:at] + insert + host[at:])


def read_regions(bed: Path) -> dict[str, list[Stretch]]:
    regions = defaultdict(list)
    for line in bed.read_text().splitlines():
        contig, start, end, name = line.split("\t")[:4]
        regions[contig].append((int(start), int(end), name))
    return regions


def overlap(a: Stretch, b: Stretch) -> int:
    return max(0, min(a[1], b[1]) - max(a[0], b[0]))


@dataclass(frozen=True)
class Recovery:
    found: float  # the share of the insert in regions of its class
    flagged: float  # the share of the host in any region
    mistaken: float  # and in one of another class than eukarya
    end_errors: list[int]

    @staticmethod
    def of(scaffold: Scaffold, regions: list[Stretch]) -> Recovery:
        insert = scaffold.insert
        length = insert[1] - insert[0]
        right = [region for region in regions if region[2] in right_labels(insert[2]) and overlap(region, insert)]
        in_host = [((r[1] - r[0] - overlap(r, insert)) / (len(scaffold.bases) - length), r[2]) for r in regions]
        errors = [abs(right[0][0] - insert[0]), abs(right[-1][1] - insert[1])] if right else []
        found = sum(overlap(region, insert) for region in right)
        mistaken = sum(share for share, name in in_host if name != "eukarya")
        return Recovery(found / length, sum(share for share, _ in in_host), mistaken, errors)


def mixed_ids(calls: Path) -> set[str]:
    header, *rows = (line.split("\t") for line in calls.read_text().splitlines())
    return {row[0] for row in rows if row[header.index("mixed")] == "yes"}


def score_rows(made: list[Scaffold], bed: Path, calls: Path, plain_calls: Path) -> Iterator[list[str]]:
    """The scaffolds are named by their places in the list. Every host genus has as many of each kind and length."""
    regions, labels, flagged = read_regions(bed), dict(final_labels(calls)), mixed_ids(plain_calls)
    for kind in KINDS:
        for length in LENGTHS:
            chosen = {str(i): s for i, s in enumerate(made) if s.kind == kind and s.insert[1] - s.insert[0] == length}
            scores = [Recovery.of(scaffold, regions[name]) for name, scaffold in chosen.items()]
            yield [
                f"{kind}, {length // 1000} kb",
                f"{100 * mean(score.found for score in scores):.1f}",
                f"{100 * mean(score.flagged for score in scores):.2f}",
                f"{100 * mean(score.mistaken for score in scores):.2f}",
                f"{median(error for score in scores for error in score.end_errors):.0f}",
                f"{100 * mean(labels[name] == 'eukarya' for name in chosen):.1f}",
                f"{100 * mean(name in flagged for name in chosen):.1f}",
            ]


HEADINGS = [
    "insert",
    "found, %",
    "host in regions, %",
    "in foreign ones, %",
    "ends off, bp",
    "called eukarya, %",
    "mixed without --regions, %",
]
