"""Contigs to calls, bin calls, a FASTA file for each class, and a summary."""

BINNED = [name for name, sample in SAMPLES.items() if sample["bin_table"] or sample["bin_fastas"]]
UNBINNED = [name for name in SAMPLES_WITH["contigs"] if name not in BINNED]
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
    return stamp(contigs_of(wildcards) + PLAN["contig_model"], PLAN["contig_build"])


def bin_stamp(wildcards) -> str:
    return stamp(bins_of(wildcards))


def bin_options(wildcards) -> str:
    sample = SAMPLES[wildcards.sample]
    if not bins_of(wildcards):
        return ""
    bins = folder_of(sample["bin_fastas"]) or sample["bin_table"][0]
    return shlex.join(["--bins", bins, "--bin-calls", f"{CONTIG_RESULT}.bins.tsv".format(sample=wildcards.sample)])


if config["one_pass"]:

    rule contigs:
        input:
            fasta=contigs_of,
            bins=bins_of,
            model=PLAN["contig_model"],
        output:
            calls=f"{CONTIG_RESULT}.calls.tsv",
            classes=directory(CLASSES),
        log:
            f"{CONTIG_LOGS}/contigs.log",
        wildcard_constraints:
            sample=any_of(UNBINNED),
        params:
            options=" ".join([CONTIG_MODEL, CALL_OPTIONS, option("-m", config["min_length"])]),
            bins=bin_options,
            stamp=contig_stamp,
            bin_stamp=bin_stamp,
        threads: THREADS
        conda:
            "../envs/diadem.yaml"
        shell:
            "diadem contigs -t {threads} {params.options} {params.bins} --split {output.classes:q} --gzip"
            " -o {output.calls:q} {input.fasta:q} 2> {log:q}"

    use rule contigs as contigs_with_bins with:
        output:
            calls=f"{CONTIG_RESULT}.calls.tsv",
            classes=directory(CLASSES),
            bins=f"{CONTIG_RESULT}.bins.tsv",
        wildcard_constraints:
            sample=any_of(BINNED),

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
