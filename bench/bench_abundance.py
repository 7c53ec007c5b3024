"""diadem abundance: mock communities beside Kraken2, the paper's IBD biomarkers, and speed."""

from __future__ import annotations

import csv
import gzip
import io
import random
import statistics
from collections import Counter, defaultdict
from pathlib import Path

from measure import command, measure, options, print_table, run
from read_models import ART_SETTINGS, THREADS, diadem_model, kraken_index, kraken_program

COMMUNITIES = 10
PAIRS = 100_000
FOREIGN_SHARE = 0.2
PAIR_BASES = 300
CALLS = 10_000_000
SAMPLES = 1000
TAXA = 5000

Community = dict[str, int]  # pairs of each genome, which is named "Genus_species|id"


def read_genomes(path: Path) -> dict[str, str]:
    """The FASTA text of each genome in a query file."""
    genomes: dict[str, str] = defaultdict(str)
    for record in gzip.decompress(path.read_bytes()).decode().split(">")[1:]:
        genomes["|".join(record.split("|")[:2])] += ">" + record
    return genomes


def draw(genomes: list[str], pairs: float, generator: random.Random) -> Community:
    weights = [generator.lognormvariate(1, 2) for _ in genomes]
    return Counter(generator.choices(genomes, weights, k=round(pairs)))


def simulate(fasta: str, count: int, folder: Path) -> list[tuple[str, str]]:
    """At least so many pairs, as FASTQ records."""
    (folder / "genome.fa").write_text(fasta)
    fold = 1.2 * (count + 100) * PAIR_BASES / len(fasta)  # ART rounds down in every record
    run(f"art_illumina {ART_SETTINGS} {command('-f', fold, '-i', folder / 'genome.fa', '-o', folder / 'genome')}")
    mates = [(folder / f"genome{mate}.fq").read_text().splitlines(keepends=True) for mate in (1, 2)]
    return [("".join(mates[0][i : i + 4]), "".join(mates[1][i : i + 4])) for i in range(0, len(mates[0]), 4)]


def write_matrix(path: Path, samples: list[Counter[str]]) -> None:
    rows = [["taxon", *(f"mock{i}" for i in range(len(samples)))]]
    rows += [[taxon, *(str(sample[taxon]) for sample in samples)] for taxon in sorted(set().union(*samples))]
    path.write_text("".join("\t".join(row) + "\n" for row in rows))


def genus_of(genome: str) -> str:
    return genome.split("_")[0]


def choose_genomes(genomes: list[str], genus_share: float, generator: random.Random) -> list[str]:
    genera = sorted({genus_of(genome) for genome in genomes})
    chosen = genera if genus_share == 1 else generator.sample(genera, round(genus_share * len(genera)))
    return [genome for genome in genomes if genus_of(genome) in chosen]


def make_communities(data: Path, folder: Path, genus_share: float) -> None:
    """Writes mockN_1.fq, mockN_2.fq and, last, truth.tsv. No pair occurs twice in a community."""
    generator = random.Random(1)
    known = {**read_genomes(data / "reads/strain.fa.gz"), **read_genomes(data / "reads/relative.fa.gz")}
    foreign = read_genomes(data / "reads/foreign.fa.gz")
    present = [choose_genomes(list(known), genus_share, generator) for _ in range(COMMUNITIES)]
    members = [draw(genomes, PAIRS * (1 - FOREIGN_SHARE), generator) for genomes in present]
    communities = [{**own, **draw(list(foreign), PAIRS * FOREIGN_SHARE, generator)} for own in members]
    for old in folder.glob("mock*.fq"):
        old.unlink()
    for genome, fasta in {**known, **foreign}.items():
        pool = simulate(fasta, max(community.get(genome, 0) for community in communities), folder)
        for number, community in enumerate(communities):
            chosen = generator.sample(pool, community.get(genome, 0))
            for mate in (0, 1):
                with (folder / f"mock{number}_{mate + 1}.fq").open("a") as reads:
                    reads.writelines(pair[mate] for pair in chosen)
    genera = [Counter(genus_of(genome) for genome in Counter(own).elements()) for own in members]
    write_matrix(folder / "truth.tsv", genera)


def kraken_genera(index: Path, mates: list[Path], report: Path) -> Counter[str]:
    settings = ["--db", index, "--threads", THREADS, "--output", "/dev/null", "--report", report]
    run(command(kraken_program("kraken2"), *settings, "--paired", *mates))
    rows = (line.split("\t") for line in report.read_text().splitlines())
    return Counter({row[5].strip(): int(row[1]) for row in rows if row[3] == "G"})


def mean_scores(truth: Path, *arguments: object) -> list[float]:
    words = command(
        "diadem", "evaluate", "profiles", "--rank", "genus", "--cutoffs", 0.01, "--truth", truth, *arguments
    )
    rows = list(csv.DictReader(io.StringIO(run(words)), delimiter="\t"))
    return [statistics.mean(float(row[name]) for row in rows) for name in ("l2_distance", "false_taxa", "recall")]


def mock_communities(data: Path, work: Path, folder: Path, model: Path, genus_share: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    truth = folder / "truth.tsv"
    if not truth.exists():
        make_communities(data, folder, genus_share)
    index = kraken_index(data / "reads/reference.tsv", work)
    profiles, krakens = [], []
    for number in range(COMMUNITIES):
        mates = [folder / f"mock{number}_{mate}.fq" for mate in (1, 2)]
        calls = folder / f"mock{number}.calls.tsv"
        profiles.append(folder / f"mock{number}.profile.tsv")
        run(command("diadem", "reads", "-t", THREADS, "--model", model, "-o", calls, *mates))
        run(command("diadem", "abundance", "profile", "--model", model, "-o", profiles[-1], calls))
        krakens.append(kraken_genera(index, mates, folder / "kraken.report"))
    write_matrix(folder / "kraken.tsv", krakens)
    scores = {"Kraken2's read shares": mean_scores(truth, folder / "kraken.tsv")}
    for value in ("called_reads", "percent_classified", "percent_adjusted"):
        scores[f"Diadem's `{value}`"] = mean_scores(truth, "--value", value, *profiles)
    peer = scores["Kraken2's read shares"][0]
    print_table(
        f"Genera of {COMMUNITIES} mock communities, each with {genus_share:.0%} of the genera (means)",
        ["estimate", "L2 distance", "of Kraken2's", "false genera at 0.01%", "recall at 0.01%"],
        (
            [name, f"{l2:.4f}", f"{l2 / peer:.2f}", f"{false:.1f}", f"{recall:.1%}"]
            for name, (l2, false, recall) in scores.items()
        ),
    )


def biomarkers(ibd: Path, folder: Path) -> None:
    exported, formatted, result = (folder / f"ibd.{ending}" for ending in ("tsv", "in", "res"))
    settings = ["--metadata", ibd / "samples.tsv", "--class", "diagnosis", "-o", exported]
    run(command("diadem", "abundance", "lefse", *settings, ibd / "species_profiles_IBD.txt.gz"))
    run(command("lefse_format_input.py", exported, formatted, "-c", 1, "-u", 2, "-o", 1_000_000))
    run(command("lefse_run.py", formatted, result))
    names = dict(line.split("\t")[:2] for line in Path(f"{exported}.names.tsv").read_text().splitlines())
    rows = (line.split("\t") for line in result.read_text().splitlines())
    found = {names[row[0]] for row in rows if row[2]}
    published = {line.split(",")[0] for line in (ibd / "Table_S14.csv").read_text().splitlines()[2:] if line}
    print_table(
        "LEfSe on the IBD cohort",
        ["found", "in Table S14", "both"],
        [[len(found), len(published), len(found & published)]],
    )


def wide_profile(path: Path) -> None:
    """A profile of TAXA species, in genera of three."""
    generator = random.Random(1)
    with path.open("w") as profile:
        profile.write("taxon\trank\ttaxid\tcalled_reads\tdirect_reads\treads\tpercent_all\tpercent_classified\t")
        profile.write("percent_genomes\tpercent_adjusted\tlineage\n")
        for i in range(TAXA):
            genus, reads = f"Genusname{i // 3}", generator.randrange(1, 20000)
            figures = f"{10**9 + i}\t{reads}\t{reads}\t{reads}.00" + f"\t{reads / 10**6:.6f}" * 4
            lineage = f"d__Bacteria;p__Phylumname;c__Classname;o__Ordername;f__Familyname{i // 15};g__{genus}"
            if i % 3 == 0:
                profile.write(f"{genus}\tgenus\t{figures}\t{lineage}\n")
            profile.write(f"{genus} species{i}\tspecies\t{figures}\t{lineage};s__{genus} species{i}\n")


def speed(folder: Path, model: Path) -> None:
    rows = []
    header, body = (folder / "mock0.calls.tsv").read_text().split("\n", 1)
    calls = folder / "many.calls.tsv"
    for count in (PAIRS, CALLS):
        with calls.open("w") as table:
            table.writelines([header + "\n", *[body] * (count // PAIRS)])
        words = command("diadem", "abundance", "profile", "-t", THREADS, "--model", model, calls)
        rows.append((f"profile, {count:,} calls", measure(words, repeats=2)))
    calls.unlink()
    wide_profile(folder / "wide.tsv")
    profiles = [folder / f"wide{i}.tsv" for i in range(SAMPLES)]
    for path in profiles:
        path.unlink(missing_ok=True)
        path.symlink_to("wide.tsv")
    words = command(
        "diadem", "abundance", "table", "-t", THREADS, "-o", "cohort.tsv", *(path.name for path in profiles)
    )
    rows.append(
        (f"table, {SAMPLES:,} samples of {TAXA:,} species", measure(f"{command('cd', folder)}; {words}", repeats=2))
    )
    print_table(
        "Speed",
        ["work", "seconds", "MB"],
        ([name, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}"] for name, cost in rows),
    )


def main() -> None:
    settings = options(__doc__).parse_args()
    folder = settings.work / "abundance"
    settings.work.mkdir(parents=True, exist_ok=True)
    model = diadem_model(settings.data / "reads/reference.tsv", settings.work)
    mock_communities(settings.data, settings.work, folder, model, 1)
    # Hardly a genus of the reference is absent above, so hardly any can be false.
    mock_communities(settings.data, settings.work, folder / "half", model, 0.5)
    biomarkers(settings.data / "ibd", folder)
    speed(folder, model)


if __name__ == "__main__":
    main()
