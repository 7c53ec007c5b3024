"""Reads to calls and profiles."""

READ_MODEL = PLAN["model"] or [f"{OUT}/model/reads.model"]
READ_WORK = f"{WORK}/reads/{{sample}}"
READ_LOGS = f"{LOGS}/reads/{{sample}}"
READ_RESULT = f"{OUT}/reads/{{sample}}"
CHECKPOINTS = f"{WORK}/checkpoints"
NETWORK_OPTIONS = option("--preset", config["network_preset"]) + " " + option("--steps", config["network_steps"])
SCATTERED = [name for name in SAMPLES_WITH["reads"] if SAMPLES[name]["read_chunks"] > 1]


def raw_reads_of(wildcards) -> list:
    return SAMPLES[wildcards.sample]["reads"]


def mates_in(folder: str, pattern: str, wildcards) -> list:
    """Rules write a folder where a sample may have one file or two. These are its files."""
    mates = range(1, len(raw_reads_of(wildcards)) + 1)
    return [f"{READ_WORK.format(sample=wildcards.sample)}/{folder}/{pattern.format(mate)}" for mate in mates]


def ready_reads_of(wildcards) -> list:
    return [f"{READ_WORK}/trimmed"] if config["trim"] else raw_reads_of(wildcards)


def ready_files_of(wildcards) -> list:
    return mates_in("trimmed", "{}.fq.gz", wildcards) if config["trim"] else raw_reads_of(wildcards)


def fastp_files(wildcards) -> str:
    flags = zip(("-i", "-I"), raw_reads_of(wildcards), ("-o", "-O"), mates_in("trimmed", "{}.fq.gz", wildcards))
    return shlex.join(word for mate in flags for word in mate)


def memory_for_reads(wildcards, input, attempt) -> int:
    model_bytes = os.path.getsize(input.model[0]) if os.path.exists(input.model[0]) else 0
    return model_bytes // 10**6 + 4000 * attempt


def checkpoint_of(options: str, files: list) -> str:
    """A killed training resumes from this file. It refuses that of other options or genomes, so those get another."""
    versions = [(path, os.path.getsize(path), os.path.getmtime(path)) for path in files]
    return f"{CHECKPOINTS}/{hashlib.sha256(repr((options, versions)).encode()).hexdigest()[:16]}"


if PLAN["reference"] and PLAN["read_method"] == "seeds":

    rule train:
        input:
            PLAN["reference_files"] + PLAN["host"],
        output:
            READ_MODEL,
        log:
            f"{LOGS}/train.log",
        params:
            reference=PLAN["reference"],
            host=" ".join(option("--host", path) for path in PLAN["host"]),
        threads: 2 * THREADS
        resources:
            mem_mb=growing(32000),
        shell:
            "diadem train -t {threads} {params.host} -o {output:q} {params.reference:q} 2> {log:q}"


if PLAN["reference"] and PLAN["read_method"] == "lstmattn":

    rule lstmattn_train:
        input:
            PLAN["reference_files"],
        output:
            READ_MODEL,
        log:
            f"{LOGS}/train.log",
        params:
            reference=PLAN["reference"],
            options=NETWORK_OPTIONS,
            folder=CHECKPOINTS,
            checkpoint=checkpoint_of(NETWORK_OPTIONS, PLAN["reference_files"]),
        threads: 2 * THREADS
        resources:
            mem_mb=growing(32000),
            runtime=growing(24 * 60),
        shell:
            """
            exec 2> {log:q}
            mkdir -p {params.folder:q}
            diadem lstmattn train -t {threads} {params.options} --checkpoint {params.checkpoint:q} -o {output:q} {params.reference:q}
            rm -r {params.folder:q}
            """


rule fastp:
    input:
        raw_reads_of,
    output:
        reads=directory(f"{READ_WORK}/trimmed"),
        json=f"{READ_RESULT}.fastp.json",
    log:
        f"{READ_LOGS}/fastp.log",
    params:
        files=fastp_files,
    threads: THREADS
    shell:
        "(diadem workflow verify {input:q} && mkdir {output.reads:q} && fastp -w {threads} {params.files}"
        " --dont_eval_duplication -R {wildcards.sample} -j {output.json:q} -h /dev/null) &> {log:q}"


rule reads:
    input:
        reads=ready_reads_of,
        model=READ_MODEL,
    output:
        f"{READ_RESULT}.calls.tsv.gz",
    log:
        f"{READ_LOGS}/reads.log",
    wildcard_constraints:
        sample=any_of([name for name in SAMPLES_WITH["reads"] if name not in SCATTERED]),
    params:
        threshold=option("--threshold", config["threshold"]),
        files=ready_files_of,
    threads: THREADS
    resources:
        mem_mb=memory_for_reads,
    shell:
        "diadem reads -t {threads} --model {input.model:q} {params.threshold} -o {output:q} {params.files:q} 2> {log:q}"


rule scatter_reads:
    input:
        ready_reads_of,
    output:
        temp(directory(f"{READ_WORK}/chunks")),
    log:
        f"{READ_LOGS}/scatter.log",
    params:
        chunks=lambda wildcards: SAMPLES[wildcards.sample]["read_chunks"],
        files=ready_files_of,
    threads: THREADS
    shell:
        "diadem workflow scatter --reads -t {threads} -n {params.chunks} -o {output:q} {params.files:q} 2> {log:q}"


use rule reads as reads_chunk with:
    input:
        reads=f"{READ_WORK}/chunks",
        model=READ_MODEL,
    output:
        f"{READ_WORK}/{{chunk}}.calls.tsv.gz",
    log:
        f"{READ_LOGS}/{{chunk}}.reads.log",
    wildcard_constraints:
        sample=any_of(SCATTERED),
    params:
        threshold=option("--threshold", config["threshold"]),
        files=lambda wildcards: mates_in("chunks", number_of(wildcards.chunk) + "_{}.gz", wildcards),


rule gather_reads:
    input:
        lambda wildcards: [
            f"{READ_WORK}/{chunk}.calls.tsv.gz" for chunk in chunk_names(SAMPLES[wildcards.sample]["read_chunks"])
        ],
    output:
        f"{READ_RESULT}.calls.tsv.gz",
    log:
        f"{READ_LOGS}/gather.log",
    wildcard_constraints:
        sample=any_of(SCATTERED),
    shell:
        "diadem workflow gather -o {output:q} {input:q} 2> {log:q}"


rule profile_reads:
    input:
        calls=f"{READ_RESULT}.calls.tsv.gz",
        model=READ_MODEL,
    output:
        profile=f"{READ_RESULT}.profile.tsv",
        kraken=f"{READ_RESULT}.kreport",
        krona=f"{READ_RESULT}.krona",
    log:
        f"{READ_LOGS}/profile.log",
    shell:
        "diadem abundance profile -t {threads} --sample {wildcards.sample} --model {input.model:q}"
        " --kraken {output.kraken:q} --krona {output.krona:q} -o {output.profile:q} {input.calls:q} 2> {log:q}"
