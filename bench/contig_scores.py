"""The accuracy score of contig calls: pieces of one length, averaged by genus and then by class."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from sequences import Record, by_genus

CLASSES = ["bacteria", "archaea", "eukarya", "mitochondrion", "plastid"]
LENGTHS = [500, 1000, 3000, 5000, 15000]
PIECES_PER_GENUS = 40
RIGHT_LABELS = {
    "bacteria": {"bacteria", "prokarya"},
    "archaea": {"archaea", "prokarya"},
    "satellite": {"unknown", "eukarya"},
}

Call = tuple[str, str]  # a piece's name and its final label


def pieces(true_class: str, records: Iterable[Record], lengths: Sequence[int], every: bool = False) -> Iterator[Record]:
    """Records named class|length|genus|number: each genus's consecutive pieces, or an evenly spread few of them."""
    genera = by_genus(records)
    for length in lengths:
        for genus, sequences in genera.items():
            cuts = [(bases, start) for _, bases in sequences for start in range(0, len(bases) - length + 1, length)]
            kept = len(cuts) if every else min(len(cuts), PIECES_PER_GENUS)
            for number in range(kept):
                bases, start = cuts[number * len(cuts) // kept]
                yield f"{true_class}|{length}|{genus}|{number}", bases[start : start + length]


def final_labels(table: Path) -> list[Call]:
    """Reads a table of calls, Tiara's or Diadem's."""
    rows = (line.split("\t")[:3] for line in table.read_text().splitlines()[1:])
    return [(name, second if first == "organelle" else first) for name, first, second in rows]


def purity_and_recall(calls: Sequence[Call], group: set[str]) -> tuple[float, float]:
    """In percent, for classes that count as one."""
    counts = Counter((name.split("|")[0] in group, label in group) for name, label in calls)
    right = counts[True, True]
    return 100 * right / (right + counts[False, True]), 100 * right / (right + counts[True, False])


def right_labels(true_class: str) -> set[str]:
    return RIGHT_LABELS.get(true_class, {true_class})


@dataclass
class Scores:
    """Final labels by the pieces' length (or whatever stands in its place), true class and genus."""

    labels: dict[tuple[str, str], dict[str, list[str]]]

    @staticmethod
    def of(calls: Iterable[Call]) -> Scores:
        labels: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name, label in calls:
            true_class, length, genus, _ = name.split("|")
            labels[length, true_class][genus].append(label)
        return Scores(labels)

    def share(self, length: int | str, true_class: str, wanted: set[str]) -> float:
        """The percentage of a class's pieces that have one of the wanted labels."""
        genera = self.labels[str(length), true_class].values()
        return 100 * mean(sum(label in wanted for label in labels) / len(labels) for labels in genera)

    def class_missed(self, length: int | str, true_class: str) -> float:
        return 100 - self.share(length, true_class, right_labels(true_class))

    def class_wrong(self, length: int | str, true_class: str) -> float:
        return 100 - self.share(length, true_class, right_labels(true_class) | {"unknown"})

    def missed(self, length: int) -> float:
        return mean(self.class_missed(length, name) for name in CLASSES)

    def wrong(self, length: int) -> float:
        return mean(self.class_wrong(length, name) for name in CLASSES)
