"""The chain of single-purpose tools. Few contigs reach stage 2, so only stage 1 is scattered."""

STEP = "stage{stage}.{chunk}"


def stage_input(wildcards) -> list:
    if wildcards.stage == "2":
        return [f"{CONTIG_WORK}/candidates.fa"]
    return contigs_of(wildcards) if wildcards.chunk == WHOLE else [f"{CONTIG_WORK}/chunks"]


def stage1_of(wildcards) -> str:
    scattered = SAMPLES[wildcards.sample]["contig_chunks"] > 1
    return f"{CONTIG_WORK}/gathered.tsv" if scattered else f"{CONTIG_WORK}/stage1.{WHOLE}.tsv"


def graph_of(wildcards) -> list:
    return contigs_of(wildcards) if SAMPLES[wildcards.sample]["is_graph"] else []


rule scatter_contigs:
    input:
        contigs_of,
    output:
        temp(directory(f"{CONTIG_WORK}/chunks")),
    log:
        f"{CONTIG_LOGS}/scatter.log",
    params:
        chunks=lambda wildcards: SAMPLES[wildcards.sample]["contig_chunks"],
        stamp=contig_stamp,
    threads: THREADS
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem workflow scatter -t {threads} -n {params.chunks} -o {output:q} {input:q} 2> {log:q}"


rule kmerize:
    input:
        fasta=stage_input,
        model=PLAN["contig_model"],
    output:
        f"{CONTIG_WORK}/{STEP}.counts",
    log:
        f"{CONTIG_LOGS}/{STEP}.kmerize.log",
    params:
        model=CONTIG_MODEL,
        length=lambda wildcards: option("-m", config["min_length"] if wildcards.stage == "1" else None),
        file=lambda wildcards: "" if wildcards.chunk == WHOLE else f"/{number_of(wildcards.chunk)}_1.gz",
        stamp=contig_stamp,
    threads: THREADS
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem kmerize -t {threads} --stage {wildcards.stage} {params.model} {params.length} -o {output:q}"
        " {input.fasta:q}{params.file} 2> {log:q}"


rule tfidf:
    input:
        stream=f"{CONTIG_WORK}/{STEP}.counts",
        model=PLAN["contig_model"],
    output:
        f"{CONTIG_WORK}/{STEP}.weighted",
    log:
        f"{CONTIG_LOGS}/{STEP}.tfidf.log",
    params:
        model=CONTIG_MODEL,
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem tfidf apply -t {threads} {params.model} -o {output:q} {input.stream:q} 2> {log:q}"


rule mlp:
    input:
        stream=f"{CONTIG_WORK}/{STEP}.weighted",
        model=PLAN["contig_model"],
    output:
        f"{CONTIG_WORK}/{STEP}.tsv",
    log:
        f"{CONTIG_LOGS}/{STEP}.mlp.log",
    params:
        model=CONTIG_MODEL,
    threads: THREADS
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem mlp predict -t {threads} {params.model} -o {output:q} {input.stream:q} 2> {log:q}"


rule gather_contigs:
    input:
        lambda wildcards: [
            f"{CONTIG_WORK}/stage1.{chunk}.tsv" for chunk in chunk_names(SAMPLES[wildcards.sample]["contig_chunks"])
        ],
    output:
        f"{CONTIG_WORK}/gathered.tsv",
    log:
        f"{CONTIG_LOGS}/gather.log",
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem workflow gather -o {output:q} {input:q} 2> {log:q}"


rule candidates:
    input:
        fasta=contigs_of,
        stage1=stage1_of,
    output:
        f"{CONTIG_WORK}/candidates.fa",
    log:
        f"{CONTIG_LOGS}/candidates.log",
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem split --candidates {input.stage1:q} -o {output:q} {input.fasta:q} 2> {log:q}"


rule merge:
    input:
        stage1=stage1_of,
        stage2=f"{CONTIG_WORK}/stage2.{WHOLE}.tsv",
        bins=bins_of,
        graph=graph_of,
    output:
        **call_outputs(False, False),
    log:
        f"{CONTIG_LOGS}/merge.log",
    wildcard_constraints:
        sample=samples_like(False, False),
    params:
        options=CALL_OPTIONS,
        results=result_options,
        graph=lambda wildcards: "".join(option("--graph", path) for path in graph_of(wildcards)),
        stamp=bin_stamp,
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem merge {params.options} {params.results} {params.graph} -o {output.calls:q}"
        " {input.stage1:q} {input.stage2:q} 2> {log:q}"


use rule merge as merge_with_bins with:
    output:
        **call_outputs(True, False),
    wildcard_constraints:
        sample=samples_like(True, False),


use rule merge as merge_of_graph with:
    output:
        **call_outputs(False, True),
    wildcard_constraints:
        sample=samples_like(False, True),


use rule merge as merge_of_graph_with_bins with:
    output:
        **call_outputs(True, True),
    wildcard_constraints:
        sample=samples_like(True, True),


rule split:
    input:
        fasta=contigs_of,
        calls=f"{CONTIG_RESULT}.calls.tsv",
    output:
        directory(CLASSES),
    log:
        f"{CONTIG_LOGS}/split.log",
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem split --calls {input.calls:q} --gzip -o {output:q} {input.fasta:q} 2> {log:q}"
