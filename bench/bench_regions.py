"""Foreign regions, a graph's neighbours, cleaning, names from a read model, and what regions and the report cost."""

from __future__ import annotations

import os
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from bench_contigs import MODELS, contigs, write_assembly
from contig_corpus import FOLDS, table, write_corpus
from contig_scores import CLASSES, final_labels, pieces
from graphs import Genome, assemble, missed_and_wrong, segments, true_labels
from inserts import HEADINGS, joined, mixed_ids, piece_of, read_regions, scaffolds, score_rows
from measure import chosen_parts, command, folder_in, measure, print_table, run
from read_models import diadem_model
from report_picture import draw_report
from sequences import Record, by_genus, fold_of, genus_of, read_fasta, write_fasta

BUILT_IN = MODELS / "contigs"
GRAPH_GENERA, GRAPH_ORGANELLES = 4, 8
ALTERNATIONS = 9
TIMED_BASES = 300_000_000

Source = Callable[[str], Iterator[Record]]  # the records of a class


def test_records(data: Path) -> Source:
    return lambda name: read_fasta(data / f"contigs/test/{name}.fa.gz")


def score_inserts(source: Source, model: Path, work: Path) -> None:
    made = list(scaffolds({name: joined(source(name)) for name in CLASSES}, random.Random(1)))
    write_fasta(fasta := work / "scaffolds.fa", ((str(i), scaffold.bases) for i, scaffold in enumerate(made)))
    bed, calls, plain = work / "regions.bed", work / "calls.tsv", work / "plain.tsv"
    run(contigs(model, "--regions", bed, "-o", calls, fasta))
    run(contigs(model, "-o", plain, fasta))
    title = f"Inserts in {len(made):,} scaffolds of {len({scaffold.genus for scaffold in made})} eukaryotic genera"
    print_table(title, HEADINGS, score_rows(made, bed, calls, plain))


def score_pure(named: dict[str, list[Record]], model: Path, work: Path) -> None:
    """What is flagged where nothing was inserted."""
    fasta, bed, calls, plain = (work / name for name in ("pure.fa", "regions.bed", "calls.tsv", "plain.tsv"))
    rows = []
    for name, records in named.items():
        write_fasta(fasta, ((str(i), bases) for i, (_, bases) in enumerate(records)))
        run(contigs(model, "--regions", bed, "-o", calls, fasta))
        run(contigs(model, "-o", plain, fasta))
        found = [region for own in read_regions(bed).values() for region in own]
        bases = sum(len(bases) for _, bases in records)
        classes = ", ".join(f"{count} {kind}" for kind, count in Counter(r[2] for r in found).most_common())
        share = 100 * sum(end - start for start, end, _ in found) / bases
        counts = [len(records), len(mixed_ids(plain)), len(mixed_ids(calls))]
        rows.append([name, f"{bases / 1e6:.0f}", *counts, classes, f"{share:.3f}"])
    headings = ["input", "Mbp", "contigs", "mixed", "with --regions", "regions", "their bases, %"]
    print_table("Without inserts", headings, rows)


def query_genomes(data: Path) -> list[tuple[str, Genome]]:
    """Each with its genus."""
    wide = Path(os.environ["WIDE"])
    classes = {row["id"]: row["class"] for row in table(data / "wide/genomes.tsv")}
    found = []
    for row in table(wide / "queries.tsv"):
        path = wide / row["genome"]
        kind = classes[re.sub(r"\.fa(\.gz)?$", "", path.name)]
        found.append((row["organism"].split(" ")[0], (kind, list(read_fasta(path)))))
    return found


def inserts(data: Path, work: Path) -> None:
    score_inserts(test_records(data), BUILT_IN, work)
    whole = [record for _, (_, records) in query_genomes(data) for record in records]
    eukaryotes = list(joined(test_records(data)("eukarya")).items())
    score_pure({"eukaryotic test genera, joined": eukaryotes, "whole query genomes": whole}, BUILT_IN, work)


def community(prokaryotes: list[tuple[str, Genome]], source: Source, seed: int = 1) -> list[Genome]:
    """Two genomes of each of some genera, so that the graph has tangles; an archaeon; and organelles."""
    chance = random.Random(seed)
    genera: dict[str, list[Genome]] = {}
    for genus, genome in prokaryotes:
        genera.setdefault(genus, []).append(genome)
    pairs = [own[:2] for own in genera.values() if len(own) > 1 and own[0][0] == "bacteria"]
    genomes = [genome for pair in chance.sample(pairs, GRAPH_GENERA) for genome in pair]
    genomes.append(chance.choice([genome for _, genome in prokaryotes if genome[0] == "archaea"]))
    for name in ("mitochondrion", "plastid"):
        genomes += [(name, [own]) for own in chance.sample(list(joined(source(name)).items()), GRAPH_ORGANELLES)]
    return genomes


def score_graph(genomes: list[Genome], model: Path, work: Path) -> None:
    gfa = assemble(genomes, work)
    truth = true_labels(gfa, genomes)
    write_fasta(fasta := work / "segments.fa", segments(gfa))
    rows = []
    for options in ([], ["-m", "500"], ["-m", "0"]):
        scores = []
        for path in (fasta, gfa):
            run(contigs(model, *options, "-o", work / "calls.tsv", path))
            scores += missed_and_wrong(dict(final_labels(work / "calls.tsv")), truth)
        rows.append([" ".join(options) or "default", *scores])
    headings = ["options", "missed alone", "wrong alone", "missed with neighbours", "wrong with neighbours"]
    print_table(f"The {len(truth):,} segments under 1 kb", headings, rows)


def graph(data: Path, work: Path) -> None:
    score_graph(community(query_genomes(data), test_records(data)), BUILT_IN, folder_in(work, "graph"))


def left_out_prokaryotes(data: Path) -> list[tuple[str, Genome]]:
    """Whole training genomes of the genera in fold 0, but no query genome."""
    found = []
    for row in table(data / "wide/genomes.tsv"):
        genus = re.search("g__(?:Candidatus )?([^;_ ]+)", row["lineage"])
        if row["contigs"] == "1" and not row["query"] and genus and fold_of(genus[1], FOLDS) == 0:
            path = min((Path(os.environ["WIDE"]) / row["class"]).glob(f"{row['id']}.fa*"))
            found.append((genus[1], (row["class"], list(read_fasta(path)))))
    return found


def development(data: Path, work: Path) -> None:
    """What constants are chosen on: a quarter of the training genera, and a model that was trained without them."""

    def source(name: str) -> Iterator[Record]:
        records = read_fasta(data / f"contigs/train/{name}.fa.gz")
        return (record for record in records if fold_of(genus_of(record[0]), FOLDS) == 0)

    if not (model := work / "without_fold_0").exists():
        write_corpus(data, Path(os.environ["WIDE"]), work / "corpus", 0)
        run(command(MODELS / "train_contigs.sh", work / "corpus", MODELS / "tiara", model))
    prokaryotes = left_out_prokaryotes(data)
    score_inserts(source, model, work)
    whole = [record for _, (_, records) in prokaryotes for record in records]
    score_pure({"eukaryotes, joined": list(joined(source("eukarya")).items()), "prokaryotes": whole}, model, work)
    for seed in (1, 2, 3):
        score_graph(community(prokaryotes, source, seed), model, folder_in(work, f"development_graph{seed}"))


def cleaning(data: Path, work: Path) -> None:
    """Each contig is judged alone, so that its fate does not depend on how much of the assembly is foreign."""
    fasta, calls, kept = work / "pieces.fa", work / "calls.tsv", work / "kept.fa"
    rows = []
    for length in (1000, 5000):
        records = [piece for name in CLASSES for piece in pieces(name, test_records(data)(name), [length])]
        write_fasta(fasta, records)
        run(contigs(BUILT_IN, "--prior", "equal", "-o", calls, fasta))
        for organism in CLASSES[:3]:
            run(command("diadem", "split", "--calls", calls, "--organism", organism, "-o", kept, fasta))
            before, after = (Counter(map(genus_of, dict(own))) for own in (records, read_fasta(kept)))
            rows.append([organism, f"{length:,}", *(f"{100 - 100 * after[c] / before[c]:.1f}" for c in CLASSES)])
    print_table("Pieces of the test genera that cleaning removes, in percent", ["organism", "length", *CLASSES], rows)


def names(data: Path, work: Path) -> None:
    """The query files' records are named Genus_species|genome|n."""
    model, rows = diadem_model(data / "reads/reference.tsv", work), []
    for query in ("strain", "relative", "foreign"):
        genomes = by_genus(read_fasta(data / f"reads/{query}.fa.gz"))
        write_fasta(fasta := work / "queries.fa", (record for records in genomes.values() for record in records))
        run(contigs(BUILT_IN, "--read-model", model, "-o", work / "calls.tsv", fasta))
        counts: Counter[tuple[str, bool]] = Counter()
        for row in (calls := table(work / "calls.tsv")):
            organism = genus_of(row["sequence_id"]).replace("_", " ")
            counts[row["rank"], f"{organism} ".startswith(f"{row['taxon']} ")] += 1
        shares = [100 * counts[rank, right] / len(calls) for rank in ("species", "genus") for right in (True, False)]
        rows.append([query, len(calls), median(int(row["length"]) for row in calls), *(f"{s:.1f}" for s in shares)])
    headings = ["queries", "contigs", "median length", "right species", "wrong species", "right genus", "wrong genus"]
    print_table("Names from a model of the 50 genomes, in percent", headings, rows)


def million_contigs(data: Path, path: Path) -> None:
    """Pieces of every test class, of a metagenome's lengths and coverages, named as SPAdes does."""
    chance = random.Random(1)
    genera = [bases for name in [*CLASSES, "virus"] for bases in joined(test_records(data)(name)).values()]

    def records() -> Iterator[Record]:
        for number in range(1_000_000):
            bases = chance.choice(genera)
            length = min(len(bases), round(300 * chance.paretovariate(1.3)))
            yield (
                f"NODE_{number}_length_{length}_cov_{chance.lognormvariate(2, 1.5):.6f}",
                piece_of(bases, length, chance),
            )

    if not path.exists():
        write_fasta(path, records())


def speed(data: Path, work: Path) -> None:
    """The runs alternate, since the machine's speed drifts."""
    eukaryotes = joined(test_records(data)("eukarya"))
    made = scaffolds({name: joined(test_records(data)(name)) for name in CLASSES}, random.Random(1))
    assemblies = {
        "the biofilm assembly": list(read_fasta(data / "real/biofilm_contigs.fa.gz")),
        "whole query genomes": [record for _, (_, records) in query_genomes(data) for record in records],
        "eukaryotic scaffolds": list(eukaryotes.items()),
        "the same, each with an insert": [(str(i), scaffold.bases) for i, scaffold in enumerate(made)],
    }
    inputs = {name: work / f"timed{i}.fa" for i, name in enumerate(assemblies)}
    for name, records in assemblies.items():
        write_assembly(inputs[name], records, max(1, round(TIMED_BASES / sum(len(bases) for _, bases in records))))
    million_contigs(data, inputs.setdefault("a million contigs", work / "million.fa"))
    rows, page = [], work / "report.html"
    for name, path in inputs.items():
        extras = ["--regions", work / "regions.bed", "--report", page]
        scripts = [contigs(BUILT_IN, *options, "-o", work / "calls.tsv", path) for options in ([], extras)]
        runs = [[measure(script).seconds for script in scripts] for _ in range(ALTERNATIONS)]
        plain, both = (median(seconds) for seconds in zip(*runs))
        sizes = [f"{file.stat().st_size / 1e6:.{digits}f}" for file, digits in ((path, 0), (page, 2))]
        rows.append([name, sizes[0], f"{plain:.2f}", f"{both:.2f}", f"{both / plain:.2f}", sizes[1]])
    print_table("--regions and --report", ["input", "MB", "plain, s", "with both, s", "ratio", "page, MB"], rows)


def picture(data: Path, work: Path) -> None:
    genera = {name: joined(test_records(data)(name)) for name in [*CLASSES, "virus"]}
    print(f"\nThe README's picture is {draw_report(genera, folder_in(work, 'picture'))}")


def main() -> None:
    named = {"inserts": inserts, "graph": graph, "cleaning": cleaning, "names": names, "speed": speed}
    data, work, parts = chosen_parts(__doc__, {**named, "picture": picture, "development": development})
    for part in parts:
        part(data, folder_in(work, "regions"))


if __name__ == "__main__":
    main()
