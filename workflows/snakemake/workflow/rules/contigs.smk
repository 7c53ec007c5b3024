"""Contigs to calls, bin calls, a FASTA file for each class, and a summary."""

BINNED = [name for name, sample in SAMPLES.items() if sample["bin_table"] or sample["bin_fastas"]]
FINDS_REGIONS = bool(config["regions"] or config["report"] or config["clean_regions"])
NAMING_MODEL = READ_MODEL if config["name_contigs"] else []
CONTIG_MODEL = option("--model", folder_of(PLAN["contig_model"]))
CALL_OPTIONS = " ".join([option("-p", config["cutoff"]), option("--prior", config["prior"])])
CONTIG_WORK = f"{WORK}/contigs/{{sample}}"
CONTIG_LOGS = f"{LOGS}/contigs/{{sample}}"
CONTIG_RESULT = f"{OUT}/contigs/{{sample}}"
CLASSES = f"{CONTIG_RESULT}.classes"


def contigs_of(wildcards) -> list:
    return SAMPLES[wildcards.sample]["contigs"]


def bins_of(wildcards) -> list:
    return SAMPLES[wildcards.sample]["bin_table"] + SAMPLES[wildcards.sample]["bin_fastas"]


def contig_stamp(wildcards) -> str:
    return stamp(contigs_of(wildcards) + PLAN["contig_model"] + (PLAN["model"] if NAMING_MODEL else []), PLAN["contig_build"])


def bin_stamp(wildcards) -> str:
    return stamp(bins_of(wildcards))


def bins_path(wildcards) -> str:
    sample = SAMPLES[wildcards.sample]
    return folder_of(sample["bin_fastas"]) or sample["bin_table"][0]


def result_options(wildcards) -> str:
    """For the outputs that only some samples have."""
    result = CONTIG_RESULT.format(sample=wildcards.sample)
    words = ["--bins", bins_path(wildcards), "--bin-calls", f"{result}.bins.tsv"] if bins_of(wildcards) else []
    words += ["--bandage", f"{result}.bandage.csv"] if SAMPLES[wildcards.sample]["is_graph"] else []
    return shlex.join(words + (["--regions", f"{result}.regions.bed"] if FINDS_REGIONS else []))


def samples_like(has_bins: bool, is_graph: bool) -> str:
    """A rule's outputs are fixed, so there is one for each kind of sample."""
    names = SAMPLES_WITH["contigs"]
    return any_of([name for name in names if (name in BINNED, SAMPLES[name]["is_graph"]) == (has_bins, is_graph)])


def call_outputs(has_bins: bool, is_graph: bool) -> dict:
    made = {"calls.tsv": True, "bins.tsv": has_bins, "bandage.csv": is_graph, "regions.bed": FINDS_REGIONS}
    return {ending.split(".")[0]: f"{CONTIG_RESULT}.{ending}" for ending, is_made in made.items() if is_made}


# Regions and names need the bases beside the networks, which only `diadem contigs` has.
if config["one_pass"] or FINDS_REGIONS or NAMING_MODEL:

    rule contigs:
        input:
            fasta=contigs_of,
            bins=bins_of,
            model=PLAN["contig_model"],
            read_model=NAMING_MODEL,
        output:
            **call_outputs(False, False),
            classes=directory(CLASSES),
        log:
            f"{CONTIG_LOGS}/contigs.log",
        wildcard_constraints:
            sample=samples_like(False, False),
        params:
            options=" ".join([CONTIG_MODEL, CALL_OPTIONS, option("-m", config["min_length"])]),
            results=result_options,
            naming=option("--read-model", NAMING_MODEL[0] if NAMING_MODEL else None),
            stamp=contig_stamp,
            bin_stamp=bin_stamp,
        threads: THREADS
        resources:
            mem_mb=memory_beside(NAMING_MODEL),
        conda:
            "../envs/diadem.yaml"
        shell:
            "diadem contigs -t {threads} {params.options} {params.results} {params.naming}"
            " --split {output.classes:q} --gzip -o {output.calls:q} {input.fasta:q} 2> {log:q}"

    use rule contigs as contigs_with_bins with:
        output:
            **call_outputs(True, False),
            classes=directory(CLASSES),
        wildcard_constraints:
            sample=samples_like(True, False),

    use rule contigs as contigs_of_graph with:
        output:
            **call_outputs(False, True),
            classes=directory(CLASSES),
        wildcard_constraints:
            sample=samples_like(False, True),

    use rule contigs as contigs_of_graph_with_bins with:
        output:
            **call_outputs(True, True),
            classes=directory(CLASSES),
        wildcard_constraints:
            sample=samples_like(True, True),

else:

    include: "chain.smk"


rule profile_contigs:
    input:
        f"{CONTIG_RESULT}.calls.tsv",
    output:
        profile=f"{CONTIG_RESULT}.profile.tsv",
        krona=f"{CONTIG_RESULT}.krona",
    log:
        f"{CONTIG_LOGS}/profile.log",
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem abundance profile -t {threads} --sample {wildcards.sample} --krona {output.krona:q}"
        " -o {output.profile:q} {input:q} 2> {log:q}"
