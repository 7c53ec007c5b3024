"""Scores estimates of mock communities. Shares are of reads, and foreign genera are in no truth."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import mean

from mock_communities import Member, Mock

FINDABLE_DEPTH, FINDABLE_LONG_READS, RELATIVE_DEPTH = 0.01, 20, 0.1
HEADINGS = [
    "false species: % of the table",
    "false species in a sample",
    "known species found",
    "those below the bound",
    "species L1",
    "genus L1",
    "relatives reported",
]


@dataclass(frozen=True)
class Estimate:
    """Amounts are in any unit."""

    species: dict[str, float]
    genera: dict[str, float]
    genera_with_unknown: set[str]


def as_shares(amounts: Mapping[str, float]) -> dict[str, float]:
    total = sum(amounts.values())
    return {name: amount / total for name, amount in amounts.items() if amount > 0}


def of_kind(mock: Mock, *kinds: str) -> list[Member]:
    return [member for member in mock.members if member.organism.kind in kinds]


def true_species(mock: Mock) -> dict[str, float]:
    return {member.organism.species: member.reads for member in of_kind(mock, "strain")}


def true_genera(mock: Mock) -> dict[str, float]:
    genera: dict[str, float] = {}
    for member in of_kind(mock, "strain", "relative"):
        genera[member.organism.genus] = genera.get(member.organism.genus, 0) + member.reads
    return genera


def l1_error(estimate: Mapping[str, float], truth: Mapping[str, float]) -> float:
    ours, theirs = as_shares(estimate), as_shares(truth)
    return sum(abs(ours.get(name, 0) - theirs.get(name, 0)) for name in ours.keys() | theirs.keys())


def out_of(hits: list[bool]) -> str:
    return f"{sum(hits)} of {len(hits)}"


def score_row(mocks: list[Mock], estimates: list[Estimate]) -> list[str]:
    """Under HEADINGS."""
    false: list[list[float]] = []
    found: dict[bool, list[bool]] = {False: [], True: []}
    relatives: list[bool] = []
    for mock, estimate in zip(mocks, estimates):
        false.append([share for name, share in as_shares(estimate.species).items() if name not in true_species(mock)])
        for member in of_kind(mock, "strain"):
            is_findable = member.reads >= FINDABLE_LONG_READS if mock.long else member.depth >= FINDABLE_DEPTH
            found[is_findable].append(member.organism.species in estimate.species)
        deep = (member for member in of_kind(mock, "relative") if member.depth >= RELATIVE_DEPTH)
        relatives += [member.organism.genus in estimate.genera_with_unknown for member in deep]
    pairs = list(zip(mocks, estimates))
    return [
        f"{100 * mean(map(sum, false)):.2f}",
        f"{mean(map(len, false)):.2f}",
        out_of(found[True]),
        out_of(found[False]),
        f"{mean(l1_error(estimate.species, true_species(mock)) for mock, estimate in pairs):.3f}",
        f"{mean(l1_error(estimate.genera, true_genera(mock)) for mock, estimate in pairs):.3f}",
        out_of(relatives),
    ]
