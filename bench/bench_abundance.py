"""diadem abundance: mock communities beside sylph and Bracken, the paper's IBD biomarkers, and speed."""

from __future__ import annotations

import csv
import itertools
import os
import random
from pathlib import Path

from contig_corpus import table
from measure import chosen_parts, command, folder_in, measure, print_table, run
from mock_communities import Mock, development_set, make_mocks, query_organisms
from peer_profiles import Shares, peer_shares
from profile_scores import HEADINGS, Estimate, score_row
from read_corpus import lineage_of
from read_models import THREADS
from read_queries import Bench, Reference, diadem, species_of

CALLS = 10_000_000
SAMPLES = 1000
TAXA = 5000


def calls_of(reference: Reference, mock: Mock) -> Path:
    calls = reference.work / f"{mock.reads[0].name}.calls.tsv"
    if not calls.exists() or calls.stat().st_mtime < reference.model.stat().st_mtime:
        run(diadem("reads", "--model", reference.model, "-o", calls, *mock.reads))
    return calls


def diadem_estimate(reference: Reference, mock: Mock) -> Estimate:
    profile = run(diadem("abundance", "profile", "--model", reference.model, calls_of(reference, mock)))
    estimate = Estimate({}, {}, set())
    for row in csv.DictReader(profile.splitlines(), delimiter="\t"):
        if row["status"] == "unknown":
            estimate.genera_with_unknown.add(lineage_of(row).get("g", ""))
        elif row["rank"] in ("species", "genus") and float(row["reads"]) > 0:
            (estimate.species if row["rank"] == "species" else estimate.genera)[row["taxon"]] = float(row["reads"])
    return estimate


def peer_estimates(reference: Reference, mock: Mock) -> dict[str, Estimate]:
    shares, genera = peer_shares(reference, mock), Shares()
    genus_of = {species_of(row): lineage_of(row).get("g") for row in table(reference.table)}
    for species, share in shares["sylph"].items():
        if genus := genus_of[species]:
            genera[genus] = genera.get(genus, 0) + share
    return {
        "sylph": Estimate(shares["sylph"], genera, set()),
        "Bracken": Estimate(shares["bracken"], shares["bracken_genera"], set()),
    }


def print_scores(reference: Reference, mocks: list[Mock], with_peers: bool) -> None:
    rows = []
    for reads, long in ("pairs", False), ("long", True):
        chosen = [mock for mock in mocks if mock.long == long]
        estimates = [
            {"Diadem": diadem_estimate(reference, mock), **(peer_estimates(reference, mock) if with_peers else {})}
            for mock in chosen
        ]
        rows += [[reads, tool, *score_row(chosen, [each[tool] for each in estimates])] for tool in estimates[0]]
    print_table(f"Mock communities: {reference.name}", ["reads", "tool", *HEADINGS], rows)


def query_mocks(bench: Bench) -> list[Mock]:
    return make_mocks(query_organisms(bench.wide.table.parent), bench.work)


def mocks(bench: Bench) -> None:
    for reference in bench.fifty, bench.wide:
        print_scores(reference, query_mocks(bench), with_peers=True)


def development(bench: Bench) -> None:
    """The mocks that the bounds of the test of presence were chosen on. They hold no query genome."""
    corpus, work = folder_in(bench.work, "read-corpus"), folder_in(bench.work, "development")
    if not (corpus / "reference.tsv").exists():
        script = Path(__file__).parents[1] / "models/read_corpus.py"
        run(command("python", script, bench.data, os.environ["WIDE"], corpus))
    reference, organisms = development_set(bench.fifty.table, [bench.wide.table, corpus / "reference.tsv"], work)
    print_scores(reference, make_mocks(organisms, work), with_peers=False)


def biomarkers(bench: Bench) -> None:
    ibd, folder = bench.data / "ibd", folder_in(bench.work, "abundance")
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
        profile.write("percent_genomes\tlineage\n")
        for i in range(TAXA):
            genus, reads = f"Genusname{i // 3}", generator.randrange(1, 20000)
            figures = f"{10**9 + i}\t{reads}\t{reads}\t{reads}.00" + f"\t{reads / 10**6:.6f}" * 3
            lineage = f"d__Bacteria;p__Phylumname;c__Classname;o__Ordername;f__Familyname{i // 15};g__{genus}"
            if i % 3 == 0:
                profile.write(f"{genus}\tgenus\t{figures}\t{lineage}\n")
            profile.write(f"{genus} species{i}\tspecies\t{figures}\t{lineage};s__{genus} species{i}\n")


def speed(bench: Bench) -> None:
    folder, model, rows = folder_in(bench.work, "abundance"), bench.wide.model, []
    header, *body = calls_of(bench.wide, query_mocks(bench)[0]).read_text().splitlines(keepends=True)
    calls = folder / "many.calls.tsv"
    for count in (CALLS // 100, CALLS):
        with calls.open("w") as table:
            table.writelines(itertools.chain([header], itertools.islice(itertools.cycle(body), count)))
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
    parts = {"mocks": mocks, "development": development, "biomarkers": biomarkers, "speed": speed}
    data, work, chosen = chosen_parts(__doc__, parts)
    for part in chosen:
        part(Bench(data, work))


if __name__ == "__main__":
    main()
