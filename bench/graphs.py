"""An assembly graph of simulated reads, and the true classes of its segments."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from contig_scores import right_labels
from measure import command, run
from read_models import ART_SETTINGS
from sequences import Record, reverse_complement, write_fasta

DEPTHS = (10, 25)
KMER = 59
WORD, WORDS_PER_SEGMENT = 31, 8
SHORT = 1000

Genome = tuple[str, list[Record]]  # a class and its records


def assemble(genomes: Iterable[Genome], folder: Path) -> Path:
    """By MEGAHIT, whose FASTG Bandage turns into GFA. The graph is kept between runs, since it takes minutes."""
    graph, chance = folder / "graph.gfa", random.Random(1)
    if graph.exists():
        return graph
    mates = [folder / f"reads_{mate}.fq" for mate in (1, 2)]
    for path in mates:
        path.write_text("")
    for number, (_, records) in enumerate(genomes):
        write_fasta(genome := folder / "genome", ((f"g{number}.{i}", bases) for i, (_, bases) in enumerate(records)))
        run(f"art_illumina {ART_SETTINGS} {command('-f', chance.randint(*DEPTHS), '-i', genome, '-o', genome)}")
        for mate, path in enumerate(mates, 1):
            run(f"{command('cat', f'{genome}{mate}.fq')} >> {command(path)}")
    out, fastg = folder / "megahit", folder / "graph.fastg"
    run(command("megahit", "-f", "--k-list", KMER, "-t", 2, "-o", out, "-1", mates[0], "-2", mates[1]))
    edges = out / f"intermediate_contigs/k{KMER}.contigs.fa"
    run(f"{command('megahit_toolkit', 'contig2fastg', KMER, edges)} > {command(fastg)}")
    run(command("env", "QT_QPA_PLATFORM=offscreen", "Bandage", "reduce", fastg, graph))
    for path in mates:
        path.unlink()
    return graph


def segments(graph: Path) -> Iterator[Record]:
    rows = (line.split("\t") for line in graph.read_text().splitlines())
    return ((row[1], row[2]) for row in rows if row[0] == "S")


def true_labels(graph: Path, genomes: Iterable[Genome]) -> dict[str, set[str]]:
    """For each short segment, the labels of the classes that hold most of its words. One of errors alone has none."""
    owners = defaultdict(list)
    for name, bases in segments(graph):
        for i in range(WORDS_PER_SEGMENT if len(bases) < SHORT else 0):
            word = bases[(start := i * (len(bases) - WORD) // (WORDS_PER_SEGMENT - 1)) : start + WORD]
            owners[word].append((name, i))
            owners[reverse_complement(word)].append((name, i))
    found = set()
    for kind, records in genomes:
        for bases in (bases.upper() for _, bases in records):
            words = owners.keys() & (bases[start : start + WORD] for start in range(len(bases) - WORD + 1))
            found |= {(name, i, kind) for word in words for name, i in owners[word]}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for name, _, kind in found:
        votes[name][kind] += 1
    return {
        name: {label for kind, count in own.items() if count == max(own.values()) for label in right_labels(kind)}
        for name, own in votes.items()
    }


def missed_and_wrong(labels: dict[str, str], truth: dict[str, set[str]]) -> list[int]:
    missed = [labels[name] for name, right in truth.items() if labels[name] not in right]
    return [len(missed), sum(label not in ("unknown", "short") for label in missed)]
