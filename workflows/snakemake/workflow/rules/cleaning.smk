"""Contig calls to a page, a cleaned assembly, and sorted and cleaned bins."""

REGIONS = [f"{CONTIG_RESULT}.regions.bed"] if FINDS_REGIONS else []
TREATED_REGIONS = REGIONS if config["clean_regions"] else []


def cleaning_results() -> list:
    names = SAMPLES_WITH["contigs"]
    wanted = {
        "regions.bed": names if FINDS_REGIONS else [],
        "report.html": names if config["report"] else [],
        "clean.fa.gz": [name for name in names if SAMPLES[name]["organism"]],
        "sorted_bins": BINNED if config["clean_bins"] else [],
    }
    return [f"{OUT}/contigs/{name}.{ending}" for ending, samples in wanted.items() for name in samples]


def depths_of(wildcards) -> list:
    return SAMPLES[wildcards.sample]["contig_depths"]


def bin_calls_of(wildcards) -> list:
    return [f"{CONTIG_RESULT}.bins.tsv"] if wildcards.sample in BINNED else []


def report_options(wildcards) -> str:
    results = {"--regions": REGIONS, "--bin-calls": bin_calls_of(wildcards)}
    words = [option(flag, path.format(sample=wildcards.sample)) for flag, paths in results.items() for path in paths]
    return " ".join(words + [option("--depth", path) for path in depths_of(wildcards)])


def clean_options(wildcards) -> str:
    regions = [option("--regions", path.format(sample=wildcards.sample)) for path in TREATED_REGIONS]
    return " ".join([*regions, PLAN["clean_options"]])


rule contig_report:
    input:
        fasta=contigs_of,
        calls=f"{CONTIG_RESULT}.calls.tsv",
        regions=REGIONS,
        bin_calls=bin_calls_of,
        depths=depths_of,
    output:
        f"{CONTIG_RESULT}.report.html",
    log:
        f"{CONTIG_LOGS}/report.log",
    params:
        options=report_options,
        stamp=lambda wildcards: stamp(depths_of(wildcards)),
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem report -t {threads} --calls {input.calls:q} {params.options} -o {output:q} {input.fasta:q} 2> {log:q}"


rule clean:
    input:
        fasta=contigs_of,
        calls=f"{CONTIG_RESULT}.calls.tsv",
        regions=TREATED_REGIONS,
    output:
        clean=f"{CONTIG_RESULT}.clean.fa.gz",
        removed=f"{CONTIG_RESULT}.removed.fa.gz",
    log:
        f"{CONTIG_LOGS}/clean.log",
    params:
        organism=lambda wildcards: SAMPLES[wildcards.sample]["organism"],
        options=clean_options,
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem split -t {threads} --calls {input.calls:q} --organism {params.organism} {params.options}"
        " --removed {output.removed:q} -o {output.clean:q} {input.fasta:q} 2> {log:q}"


rule sort_bins:
    input:
        fasta=contigs_of,
        calls=f"{CONTIG_RESULT}.calls.tsv",
        regions=TREATED_REGIONS,
        bins=bins_of,
        bin_calls=f"{CONTIG_RESULT}.bins.tsv",
    output:
        directory(f"{CONTIG_RESULT}.sorted_bins"),
    log:
        f"{CONTIG_LOGS}/sort_bins.log",
    params:
        bins=lambda wildcards: option("--bins", bins_path(wildcards)),
        options=clean_options,
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem split -t {threads} --calls {input.calls:q} {params.bins} --bin-calls {input.bin_calls:q} {params.options}"
        " --gzip -o {output:q} {input.fasta:q} 2> {log:q}"
