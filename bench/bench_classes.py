"""How right the built-in contig model is, beside Tiara, on clean genomes and on what real assemblies hold besides."""

from __future__ import annotations

import os
import random
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean

from bench_contigs import MODELS, contigs, tiara
from contig_corpus import FOLDS, deposited, write_corpus
from contig_scores import CLASSES, LENGTHS, Call, Scores, final_labels, pieces, purity_and_recall
from hard_contigs import LENGTH, MIX, PROKARYOTES, classless, left_out_rrna, noisy, sample_of
from measure import chosen_parts, command, folder_in, print_table, run
from sequences import Record, fold_of, genus_of, read_fasta, write_fasta

BUILT_IN = MODELS / "contigs"
ALGAL_LENGTHS = [1000, 3000, 5000]
SAMPLE_CONTIGS = 100_000
BESIDE_TIARA = ["missed", "Tiara", "wrong", "Tiara"]


def test_pieces(data: Path, classes: Iterable[str], lengths: Sequence[int], every: bool = False) -> list[Record]:
    files = {name: read_fasta(data / f"contigs/test/{name}.fa.gz") for name in classes}
    return [piece for name, records in files.items() for piece in pieces(name, records, lengths, every)]


def our_calls(records: Iterable[Record], work: Path, model: Path = BUILT_IN, prior: str = "equal") -> list[Call]:
    write_fasta(work / "input.fa", records)
    run(contigs(model, "-m", min(LENGTHS), "--prior", prior, "-o", work / "calls.tsv", work / "input.fa"))
    return final_labels(work / "calls.tsv")


def tiara_calls(records: Iterable[Record], work: Path) -> list[Call]:
    """They are kept between runs, since they take minutes."""
    write_fasta(work / "input.fa", records)
    table = work / f"tiara.{zlib.crc32((work / 'input.fa').read_bytes()):08x}.txt"
    if not table.exists():
        run(tiara("-i", work / "input.fa", "-m", min(LENGTHS), "-o", table))
    return final_labels(table)


def both_scores(records: Sequence[Record], work: Path) -> list[Scores]:
    return [Scores.of(our_calls(records, work)), Scores.of(tiara_calls(records, work))]


def percents(values: Iterable[float]) -> list[str]:
    return [f"{value:.1f}" for value in values]


def missed_and_wrong(scores: Sequence[Scores], kind: int | str, name: str) -> list[str]:
    return percents([*(s.class_missed(kind, name) for s in scores), *(s.class_wrong(kind, name) for s in scores)])


def test_genera(data: Path, work: Path) -> None:
    scores = both_scores(test_pieces(data, CLASSES, LENGTHS), work)
    rows = []
    for length in LENGTHS:
        values = [*(s.missed(length) for s in scores), *(s.wrong(length) for s in scores)]
        rows.append([f"{length:,}", *(f"{value:.2f}" for value in [*values, values[0] / values[1]])])
    print_table("The test genera, in percent", ["length", *BESIDE_TIARA, "missed, over Tiara's"], rows)
    rows = [[name, *missed_and_wrong(scores, LENGTH, name)] for name in CLASSES]
    print_table(f"The test genera at {LENGTH:,} bp, in percent", ["class", *BESIDE_TIARA], rows)


def algae(data: Path, work: Path) -> None:
    """Trains the whole recipe once for each fold of the genera, without that fold."""
    corpus = deposited(data)
    corpus["plastid", "protist"] += corpus["plastid", "apicoplast"]
    names = ["plastid", "mitochondrion"]
    records = [piece for name in names for piece in pieces(name, corpus[name, "protist"], ALGAL_LENGTHS)]
    ours = []
    for fold in range(FOLDS):
        model = work / f"without_fold_{fold}"
        write_corpus(data, Path(os.environ["WIDE"]), work / "corpus", fold)
        run(command(MODELS / "train_contigs.sh", work / "corpus", MODELS / "tiara", model))
        left_out = (r for r in records if fold_of(genus_of(r[0].split("|", 2)[2]), FOLDS) == fold)
        ours += our_calls(left_out, work, model)
    scores = [Scores.of(ours), Scores.of(tiara_calls(records, work))]
    rows = [
        [name, len(scores[0].labels[str(length), name]), f"{length:,}", *missed_and_wrong(scores, length, name)]
        for name in names
        for length in ALGAL_LENGTHS
    ]
    print_table("Organelles of algae and protists, in percent", ["class", "genera", "length", *BESIDE_TIARA], rows)


def hard_inputs(data: Path, work: Path) -> None:
    chance = random.Random(1)
    cellular = test_pieces(data, CLASSES[:3], [LENGTH])
    bacteria = [piece for piece in cellular if piece[0].startswith("bacteria")]
    records = [*noisy(cellular, chance), *classless(bacteria, chance), *left_out_rrna()]
    scores = both_scores([record for record in records if len(record[1]) >= min(LENGTHS)], work)
    rows = [[name, kind.replace("_", " "), *missed_and_wrong(scores, kind, name)] for kind, name in scores[0].labels]
    print_table("Noisy reads, DNA of no class, and rRNA, in percent", ["class", "input", *BESIDE_TIARA], rows)


def viruses(data: Path, work: Path) -> None:
    records = test_pieces(data, [*CLASSES, "virus"], [LENGTH])
    ours, theirs = both_scores(records, work)
    script = Path(__file__).with_name("deepmicroclass.py")
    rows = (line.split("\t") for line in run(command(sys.executable, script, work / "input.fa")).splitlines())
    scores = {"Diadem": ours, "DeepMicroClass": Scores.of((name, label) for name, label in rows), "Tiara": theirs}

    def row(s: Scores) -> list[str]:
        cellular = mean(s.share(LENGTH, name, {"virus"}) for name in CLASSES)
        bacterial = s.share(LENGTH, "bacteria", {"virus"})
        return percents([*(s.share(LENGTH, "virus", {label}) for label in ("virus", "eukarya")), cellular, bacterial])

    headings = ["program", "viruses called virus", "called eukarya", "cellular pieces called virus", "bacterial ones"]
    print_table(f"Viruses at {LENGTH:,} bp, in percent", headings, [[name, *row(s)] for name, s in scores.items()])


def sample_calls(data: Path, work: Path, shares: dict[str, float], length: int) -> dict[str, list[Call]]:
    """Tiara judges each contig alone, so it sees each piece once."""
    distinct = test_pieces(data, shares, [length], every=True)
    sample = sample_of(distinct, shares, SAMPLE_CONTIGS, random.Random(1))
    theirs = dict(tiara_calls(dict(sample).items(), work))
    return {
        "Diadem": our_calls(sample, work, prior="sample"),
        "`--prior equal`": our_calls(sample, work),
        "Tiara": [(name, theirs[name]) for name, _ in sample],
    }


def samples(data: Path, work: Path) -> None:
    groups = {"eukarya": {"eukarya"}, "organelle": {"mitochondrion", "plastid"}}
    rows = [
        [f"{length:,}", program, *(" / ".join(percents(purity_and_recall(calls, g))) for g in groups.values())]
        for length in (1000, 5000)
        for program, calls in sample_calls(data, work, MIX, length).items()
    ]
    print_table("A typical mix: purity / recall, in percent", ["length", "calls", *groups], rows)
    rows = []
    for program, calls in sample_calls(data, work, PROKARYOTES, 2000).items():
        counts = Counter(label for _, label in calls)
        rows.append([program, *(f"{sum(counts[label] for label in group):,}" for group in groups.values())])
    print_table(f"False calls among {SAMPLE_CONTIGS:,} prokaryotic contigs of 2,000 bp", ["calls", *groups], rows)


def main() -> None:
    named = {"test": test_genera, "hard": hard_inputs, "viruses": viruses, "samples": samples, "algae": algae}
    data, work, parts = chosen_parts(__doc__, named)
    for part in parts:
        part(data, folder_in(work, "classes"))


if __name__ == "__main__":
    main()
