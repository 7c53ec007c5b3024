"""A made-up metagenome with bins and mixed scaffolds, and its report as a browser draws it."""

from __future__ import annotations

import os
import random
from collections.abc import Iterator
from pathlib import Path

from inserts import piece_of
from measure import command, run
from sequences import write_fasta

GENERA = {"bacteria": 14, "archaea": 2, "eukarya": 3, "mitochondrion": 2, "plastid": 2, "virus": 3}
BINNED = {"bacteria": 2, "archaea": 1, "eukarya": 1}
STRAY_SHARE = 0.004  # of the other contigs, which fall into a bin too
WINDOW = "1120,1460"


def made_up_contigs(genera: dict[str, dict[str, str]], chance: random.Random) -> Iterator[tuple[str, float, str]]:
    """A bin or "", a coverage and bases."""
    bins = [f"bin.{name}{number}" for name, count in BINNED.items() for number in range(count)]
    for name, count in GENERA.items():
        for number, bases in enumerate(chance.sample([b for b in genera[name].values() if len(b) > 30_000], count)):
            depth = chance.lognormvariate(5.5 if name in ("mitochondrion", "plastid") else 2.5, 1)
            own_bin = f"bin.{name}{number}" if number < BINNED.get(name, 0) else ""
            for _ in range(len(bases) // (300 if name == "eukarya" else 1500)):
                length = min(len(bases), round(600 * chance.paretovariate(1.1)))
                stray = chance.choice(bins) if chance.random() < STRAY_SHARE else ""
                yield (
                    own_bin or stray,
                    depth * chance.lognormvariate(0, 0.05 + 6 / length**0.5),
                    piece_of(bases, length, chance),
                )
            if name == "eukarya":
                donors = genera["bacteria" if number != 1 else "plastid"].values()
                at = chance.randrange(len(bases))
                yield (
                    own_bin,
                    depth,
                    bases[:at] + piece_of(chance.choice(list(donors)), 24_000 // (number + 1), chance) + bases[at:],
                )


def draw_report(genera: dict[str, dict[str, str]], work: Path) -> Path:
    made = list(made_up_contigs(genera, random.Random(1)))
    names = [f"NODE_{i + 1}_length_{len(bases)}_cov_{depth:.1f}" for i, (_, depth, bases) in enumerate(made)]
    fasta, table, page, picture = (work / name for name in ("assembly.fa", "bins.tsv", "report.html", "report.png"))
    write_fasta(fasta, zip(names, (bases for _, _, bases in made)))
    numbers = {name: number for number, name in enumerate(sorted({own for own, _, _ in made}))}
    table.write_text("".join(f"{name}\tbin.{numbers[own]}\n" for name, (own, _, _) in zip(names, made) if own))
    run(command("diadem", "contigs", "--bins", table, "--regions", work / "regions.bed", "--report", page, fasta))
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-first-run",
        "--hide-scrollbars",
    ]
    flags += [
        f"--window-size={WINDOW}",
        f"--user-data-dir={work / 'browser'}",
        *(["--no-sandbox"] * (os.geteuid() == 0)),
    ]
    run(command("chromium", *flags, f"--screenshot={picture}", page.as_uri()))
    return picture
