"""Writes one set of made-up genomes as each source distributes them, and reads of them, into the current folder.

SOURCE.tsv is the plain table that each download should be equal to. The taxids and names are NCBI's and GTDB's.
"""

import gzip
import json
from pathlib import Path

from read_world import dna, evolve, pairs

# taxid: parent, rank, name
NODES = {
    1: (1, "no rank", "root"),
    131567: (1, "cellular root", "cellular organisms"),
    2: (131567, "domain", "Bacteria"),
    3379134: (2, "kingdom", "Pseudomonadati"),
    1224: (3379134, "phylum", "Pseudomonadota"),
    1236: (1224, "class", "Gammaproteobacteria"),
    91347: (1236, "order", "Enterobacterales"),
    543: (91347, "family", "Enterobacteriaceae"),
    561: (543, "genus", "Escherichia"),
    562: (561, "species", "Escherichia coli"),
    83333: (562, "strain", "Escherichia coli K-12"),
    511145: (83333, "no rank", "Escherichia coli str. K-12 substr. MG1655"),
    208962: (561, "species", "Escherichia albertii"),
    1783272: (2, "kingdom", "Bacillati"),
    1239: (1783272, "phylum", "Bacillota"),
    91061: (1239, "class", "Bacilli"),
    1385: (91061, "order", "Bacillales"),
    186817: (1385, "family", "Bacillaceae"),
    1386: (186817, "genus", "Bacillus"),
    653685: (1386, "species group", "Bacillus subtilis group"),
    1423: (653685, "species", "Bacillus subtilis"),
    1889774: (186817, "species", "Bacillaceae bacterium"),
    2759: (131567, "domain", "Eukaryota"),
    6656: (2759, "phylum", "Arthropoda"),
    55087: (6656, "genus", "Bacillus"),
    7711: (2759, "phylum", "Chordata"),
    9605: (7711, "genus", "Homo"),
    9606: (9605, "species", "Homo sapiens"),
    10239: (1, "acellular root", "Viruses"),
    3418604: (10239, "species", "Betacoronavirus pandemicum"),
    2697049: (3418604, "no rank", "Severe acute respiratory syndrome coronavirus 2"),
}
RANKS = ["domain", "phylum", "class", "order", "family", "genus", "species"]
MERGED = {1440052: 208962}

core = dna(20000)
# name, taxid, accession, contigs
GENOMES = [
    ("coli1", 511145, "GCF_000005845.2", [evolve(core, 0.003), dna(2000)]),
    ("coli2", 562, "GCF_000008865.2", [evolve(core, 0.003)]),
    ("albertii", 208962, "GCF_000512125.1", [evolve(core, 0.1)]),
    ("subtilis", 1423, "GCF_000009045.1", [dna(10000), dna(10000)]),
    ("novel1", 1889774, "GCA_900000001.1", [dna(20000)]),
    ("novel2", 1889774, "GCA_900000002.1", [dna(20000)]),
]
HOST = dna(20000)


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())


def table(path, rows):
    write(path, "".join("\t".join(map(str, row)) + "\n" for row in rows))


def fasta(contigs):
    return "".join(f">c{i}\n{contig}\n" for i, contig in enumerate(contigs))


def ranked(taxid):
    """The taxid at each rank that the lineage has. A catch-all species is none."""
    found = {}
    while taxid != 1:
        parent, rank, _ = NODES[taxid]
        if rank in RANKS and taxid != 1889774:
            found[rank] = taxid
        taxid = parent
    return {rank: found[rank] for rank in RANKS if rank in found}


def lineage(taxid):
    """With empty ranks, as GTDB writes it."""
    return ";".join(f"{rank[0]}__{NODES[ranked(taxid)[rank]][2] if rank in ranked(taxid) else ''}" for rank in RANKS)


def expect(source, own_name, with_taxids=False, more=()):
    """own_name gives the label of a genome without a species."""
    rows = [("genome", "label", "lineage", "lineage_taxids")]
    for number, (name, taxid, accession, _) in enumerate(GENOMES):
        label = NODES[ranked(taxid)["species"]][2] if "species" in ranked(taxid) else own_name(name, accession, number)
        taxids = ";".join(map(str, ranked(taxid).values())) if with_taxids else ""
        rows.append((f"plain/{name}.fa", label, lineage(taxid), taxids))
    table(f"{source}.tsv", [*rows, *more])


def taxdump(folder):
    rest = "\t|\t\t|\t0\t|\t1\t|\t11\t|\t1\t|\t0\t|\t1\t|\t0\t|\t0\t|\t\t|\n"
    write(
        f"{folder}/nodes.dmp", "".join(f"{t}\t|\t{parent}\t|\t{rank}{rest}" for t, (parent, rank, _) in NODES.items())
    )
    kinds = [("old ", "synonym"), ("", "scientific name"), ("a ", "common name")]
    names = (f"{t}\t|\t{word}{node[2]}\t|\t\t|\t{kind}\t|\n" for t, node in NODES.items() for word, kind in kinds)
    write(f"{folder}/names.dmp", "".join(names))
    write(f"{folder}/merged.dmp", "".join(f"{old}\t|\t{new}\t|\n" for old, new in MERGED.items()))


def gtdbtk():
    rows = [("user_genome", "classification", "closest_genome_reference", "closest_genome_taxonomy", "warnings")]
    for name, taxid, _, contigs in GENOMES:
        write(f"gtdbtk/bins/{name}.fa", fasta(contigs))
        rows.append((name, lineage(taxid), "GCF_000009045.1", lineage(1423), "N/A"))
    write("gtdbtk/bins/poor.fa", fasta([dna(3000)]))
    rows += [
        ("poor", "Unclassified Bacteria", "N/A", "N/A", "Insufficient"),
        ("gone", lineage(562), "N/A", "N/A", "N/A"),
    ]
    table("gtdbtk/out/classify/gtdbtk.bac120.summary.tsv", rows)
    Path("gtdbtk/out/gtdbtk.bac120.summary.tsv").symlink_to("classify/gtdbtk.bac120.summary.tsv")
    table("gtdbtk/out/identify/gtdbtk.bac120.markers_summary.tsv", [("name", "number_unique_genes"), ("coli1", 9)])
    write("gtdbtk/out/align/gtdbtk.bac120.user_msa.fasta.gz", ">coli1\nMKVLEEQLLPF\n")
    expect("gtdbtk", lambda name, *_: name, more=[("gtdbtk/bins/poor.fa", "poor", "d__Bacteria", "")])


def gtdb():
    rows = [("RS_GCF_000006945.2", lineage(562))]
    for _, taxid, accession, contigs in GENOMES:
        folders = "/".join([accession[:3], accession[4:7], accession[7:10], accession[10:13]])
        write(f"gtdb/gtdb_genomes_reps_r226/database/{folders}/{accession}_genomic.fna.gz", fasta(contigs))
        rows.append((("RS_" if "GCF" in accession else "GB_") + accession, lineage(taxid)))
    table("gtdb/bac120_taxonomy_r226.tsv.gz", rows)
    table("gtdb/ar53_taxonomy_r226.tsv", [("RS_GCF_000016525.1", "d__Archaea;p__;c__;o__;f__;g__;s__")])
    expect("gtdb", lambda _, accession, __: accession)


def ncbi_datasets():
    records = []
    for _, taxid, accession, contigs in GENOMES:
        for copy in sorted({accession, accession.replace("GCF", "GCA")}):
            write(f"datasets/ncbi_dataset/data/{copy}/{copy}_ASM1v1_genomic.fna", fasta(contigs))
            write(f"datasets/ncbi_dataset/data/{copy}/cds_from_genomic.fna", fasta([contigs[0][:900]]))
            organism = {"organismName": NODES[taxid][2], "taxId": taxid}
            records.append({"accession": copy, "assemblyInfo": {"assemblyLevel": "Contig"}, "organism": organism})
    write("datasets/ncbi_dataset/data/assembly_data_report.jsonl", "".join(json.dumps(r) + "\n" for r in records))
    write("datasets/ncbi_dataset/data/dataset_catalog.json", "{}")
    write("datasets/README.md", "# NCBI Datasets\n")
    expect("ncbi", lambda _, accession, __: f"Bacillaceae bacterium {accession}", with_taxids=True)


def ncbi_server():
    rows = [("##  See README_assembly_summary.txt for a description of the columns in this file.",)]
    rows.append(("#assembly_accession", "bioproject", "taxid", "species_taxid", "organism_name", "isolate", "ftp_path"))
    rows.append(("GCF_000006945.2", "PRJNA241", 99287, 28901, "Salmonella enterica", '"LT2', "na"))
    for _, taxid, accession, contigs in GENOMES:
        stem = f"server/refseq/bacteria/{accession}/{accession}_ASM1v1"
        write(f"{stem}_genomic.fna.gz", fasta(contigs))
        for genes in "cds", "rna":
            write(f"{stem}_{genes}_from_genomic.fna.gz", fasta([contigs[0][:900]]))
        listed = {208962: 1440052, 1423: 4000000}.get(taxid, taxid)  # one is merged, and one newer than the taxdump
        rows.append((accession, "PRJNA1", listed, ranked(taxid).get("species", taxid), NODES[taxid][2], "na", "na"))
    table("assembly_summary_refseq.txt", rows)


def mgnify():
    rows = [("Genome", "Genome_type", "Length", "Genome_accession", "Species_rep", "Lineage", "FTP_download")]
    for number, (_, taxid, accession, contigs) in enumerate(GENOMES):
        name = f"MGYG00000000{number}"
        folder = f"mgnify/species_catalogue/{name[:-2]}/{name}"
        write(f"{folder}/genome/{name}.fna", fasta(contigs))
        write(f"{folder}/pan-genome/pan-genome.fna", fasta([contigs[0][:900]]))
        rows.append((name, "MAG", 20000, accession, name, lineage(taxid), f"ftp/{name}.gff.gz"))
    table(
        "mgnify/genomes-all_metadata.tsv", [*rows, ("MGYG000000077", "MAG", 1, "NA", "MGYG000000000", lineage(562), "")]
    )
    expect("mgnify", lambda _, __, number: f"MGYG00000000{number}")


def kraken2():
    """The two E. coli have one taxid here, and follow each other. Subtilis was added by the user, without a mark."""
    coli1, coli2, albertii, subtilis, novel1, novel2 = (contigs for *_, contigs in GENOMES)
    records = [
        (562, "NC_000913.3 Escherichia coli strain A chromosome, complete genome", coli1[0]),
        (562, "NC_000914.1 Escherichia coli strain A plasmid F, complete sequence", coli1[1]),
        (562, "NC_002695.2 Escherichia coli, complete genome", coli2[0]),
        (208962, "NZ_CP007025.1 Escherichia albertii, complete genome", albertii[0]),
        (1889774, "NZ_AAAA01000001.1 Bacillaceae bacterium contig_1, whole genome shotgun sequence", novel1[0]),
        (1889774, "NZ_BBBB01000001.1 Bacillaceae bacterium contig_1, whole genome shotgun sequence", novel2[0]),
    ]
    write(
        "kraken2/library/bacteria/library.fna",
        "".join(f">kraken:taxid|{t}|{head}\n{bases}\n" for t, head, bases in records),
    )
    write("kraken2/library/bacteria/library.fna.masked", "")
    write("kraken2/library/bacteria/assembly_summary.txt", Path("assembly_summary_refseq.txt").read_text())
    write("kraken2/library/added/hF3kq0Zx1B.fna", fasta([*subtilis, dna(500)]))
    write("kraken2/library/human/library.fna", f">kraken:taxid|9606|NC_000001.11 Homo sapiens chromosome 1\n{HOST}\n")
    write("kraken2/library/UniVec_Core/library.fna", f">kraken:taxid|28384|gnl|uv|X66730.1\n{dna(500)}\n")
    table("kraken2/seqid2taxid.map", [("c0", 1423), ("c1", 1423)])
    write("kraken2/hash.k2d", "")
    write("kraken2/subtilis.fa", fasta(subtilis))
    taxdump("kraken2/taxonomy")
    own = {"novel1": "NZ_AAAA01000001.1", "novel2": "NZ_BBBB01000001.1"}
    expect("kraken2", lambda name, *_: f"Bacillaceae bacterium {own[name]}", True, [("plain/host.fa", "host", "", "")])


def gold_profile(copies):
    """In CAMI's format, by genome copies."""
    ranks = ["superkingdom", *RANKS[1:]]
    shares = {}
    for taxid, count in copies.items():
        path = list(ranked(taxid).values())
        for depth in range(len(path)):
            shares[tuple(path[: depth + 1])] = shares.get(tuple(path[: depth + 1]), 0) + 100 * count / sum(
                copies.values()
            )
    rows = [("@SampleID:even",), ("@Version:0.9.1",), ("@Ranks:" + "|".join(ranks),)]
    rows.append(("@@TAXID", "RANK", "TAXPATH", "TAXPATHSN", "PERCENTAGE"))
    for path, share in shares.items():
        rows.append(
            (path[-1], ranks[len(path) - 1], "|".join(map(str, path)), "|".join(NODES[t][2] for t in path), share)
        )
    table("gold.profile", rows)


for name, _, _, contigs in GENOMES:
    write(f"plain/{name}.fa", fasta(contigs))
write("plain/host.fa", fasta([HOST]))
taxdump("taxdump")
for layout in gtdbtk, gtdb, ncbi_datasets, ncbi_server, mgnify, kraken2:
    layout()
sources = {name: "".join(contigs) for name, _, _, contigs in GENOMES}
pairs("reads", sources | {"host": HOST, "foreign": dna(9000), "pile": sources["subtilis"][:500]})
pairs("pile", {"coli": sources["coli2"], "pile": sources["subtilis"][:500], "host": HOST})
pairs("even", {"albertii": sources["albertii"], "subtilis": sources["subtilis"], "again": sources["subtilis"]}, 1000)
gold_profile({208962: 1, 1423: 2})
