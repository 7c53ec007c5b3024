"""References of NCBI's size, a real Kraken2 database as the reference, and KrakenTools on the per-read file."""

from __future__ import annotations

import os
import random
from pathlib import Path

from measure import chosen_parts, command, folder_in, measure, print_table, run
from read_models import diadem_model, kraken_index

NODES, SUMMARY_ROWS, GENOMES = 2_700_000, 400_000, 20_000
RANKS = {"domain": 4, "phylum": 300, "class": 800, "order": 2_500, "family": 11_000, "genus": 115_000}
SUMMARY_COLUMNS = 38


def write_taxdump(folder: Path) -> list[int]:
    """Made up, with about NCBI's numbers of nodes and of names, and its lengths of lines. Returns the species."""
    rng = random.Random(1)
    sizes = {**RANKS, "species": NODES - sum(RANKS.values())}
    taxids = rng.sample(range(2, NODES * 4 // 3), NODES)
    nodes, level = {1: (1, "no rank")}, [1]
    for rank, size in sizes.items():
        parents, level = level, [taxids.pop() for _ in range(size)]
        nodes |= {taxid: (rng.choice(parents), rank) for taxid in level}
    with (folder / "nodes.dmp").open("w") as node_file, (folder / "names.dmp").open("w") as name_file:
        for taxid, (parent, rank) in sorted(nodes.items()):
            node_file.write("\t|\t".join(map(str, [taxid, parent, rank, "AB", *[1] * 8, "code compliant"])) + "\t|\n")
            for kind in ["scientific name", "authority"][: 1 + (rng.random() < 0.6)]:
                name_file.write(f"{taxid}\t|\tOrganismus{parent} specimen{taxid}\t|\t\t|\t{kind}\t|\n")
    return level


def write_download(folder: Path) -> None:
    rng = random.Random(2)
    species = write_taxdump(folder_in(folder, "taxdump"))
    genomes = folder_in(folder, "genomes")
    others = [f"column_{number}" for number in range(SUMMARY_COLUMNS - 4)]
    with (folder / "summary.txt").open("w") as summary, (folder / "by_name.tsv").open("w") as by_name:
        summary.write(
            "\t".join(["## comment\n#assembly_accession", "taxid", "species_taxid", "organism_name", *others])
        )
        by_name.write("accession\tspecies\n")
        for number in range(SUMMARY_ROWS):
            accession, taxid = f"GCF_{number:09}.1", str(rng.choice(species))
            summary.write("\n" + "\t".join([accession, taxid, taxid, "An organism", *["twelve bytes"] * len(others)]))
            by_name.write(f"{accession}\tOrganismus specimen{taxid}\n")
            if number % (SUMMARY_ROWS // GENOMES) == 0:
                (genomes / f"{accession}_ASM1v1_genomic.fna.gz").touch()


def loading(_: Path, work: Path) -> None:
    """`inspect --genomes` does all that `train` does before it reads the genomes."""
    folder = folder_in(work, "ncbi_sized")
    if not (folder / "by_name.tsv").exists():
        write_download(folder)
    rows = []
    for name, table in ("by taxid", "summary.txt"), ("by name", "by_name.tsv"):
        sources = ["--taxonomy", folder / "taxdump", "--taxonomy", folder / table, folder / "genomes"]
        cost = measure(command("diadem", "inspect", "--genomes", "-o", folder / "listed.tsv", *sources), 3)
        rows.append([name, f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"])
    title = f"{NODES:,} nodes, {SUMMARY_ROWS:,} rows and {GENOMES:,} genomes"
    print_table(title, ["genomes are looked up", "seconds", "MB"], rows)


def read_ids(path: Path) -> set[str]:
    return {line[1:].split()[0] for line in path.read_text().splitlines()[::4]}


def kraken(data: Path, work: Path) -> None:
    """KRAKENTOOLS names the folder of KrakenTools' scripts. One of the reference's genomes stands in for a host."""
    folder, reference = folder_in(work, "fifty"), data / "reads" / "reference.tsv"
    reads = [data / "real" / f"ERR1438863_R{mate}.fastq.gz" for mate in (1, 2)]
    model, calls, report, per_read = (folder / f"from_kraken2.{end}" for end in ("model", "tsv", "kreport", "kraken"))
    run(command("diadem", "train", "-o", model, kraken_index(reference, folder)))
    ours, theirs = (
        run(command("diadem", "reads", "--model", each, *reads) + " | cut -f 1-3").splitlines()[1:]
        for each in (diadem_model(reference, folder), model)
    )
    rows = [["calls as by the table", sum(a == b for a, b in zip(ours, theirs)), len(ours)]]

    host = reference.parent / "reference" / "Enterococcus_faecalis.fa.gz"
    run(command("diadem", "add", "--model", model, "--host", host, "-o", model := folder / "with_host.model"))
    run(command("diadem", "reads", "--model", model, "-o", calls, *reads))
    run(
        command(
            "diadem", "abundance", "profile", "--model", model, "--kraken", report, "--kraken-reads", per_read, calls
        )
    )
    taxids = {cells[5].strip(): cells[4] for cells in (line.split("\t") for line in report.read_text().splitlines())}
    extract = ["python", Path(os.environ["KRAKENTOOLS"], "extract_kraken_reads.py"), "-k", per_read, "-r", report]
    found, expected = folder / "krakentools.fq", folder / "split.fq"
    for taxon, exclude in ("Bacillota", False), ("host", False), ("Bacteria", True):
        files = ["-s", reads[0], "-s2", reads[1], "--fastq-output", "-o", found, "-o2", os.devnull]
        run(command(*extract, *files, "--include-children", *["--exclude"] * exclude, "-t", taxids[taxon]))
        choice = ["--remove" if exclude else "--keep", taxon, "-o", expected, "-O", os.devnull]
        run(command("diadem", "split", "--model", model, "--calls", calls, *choice, *reads))
        name = f"KrakenTools {'excludes' if exclude else 'extracts'} {taxon}"
        rows.append([name, len(read_ids(found) & read_ids(expected)), len(read_ids(found) | read_ids(expected))])
    print_table("A Kraken2 database as the reference, on real pairs", ["check", "pairs that agree", "of"], rows)


def main() -> None:
    data, work, parts = chosen_parts(__doc__, {"loading": loading, "kraken": kraken})
    for part in parts:
        part(data, work)


if __name__ == "__main__":
    main()
