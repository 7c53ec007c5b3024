"""Reads to calls and profiles."""

RUN_WORK = f"{WORK}/reads/{{run_id}}"
RUN_LOGS = f"{LOGS}/reads/{{run_id}}"
RUN_RESULT = f"{OUT}/reads/{{run_id}}"  # a sample's only run has the sample's name
READ_LOGS = f"{LOGS}/reads/{{sample}}"
READ_RESULT = f"{OUT}/reads/{{sample}}"
THRESHOLD = option("--threshold", config["threshold"])


def is_scattered(run: dict) -> bool:
    """Scattering also joins a run's pieces, unless trimming has done so."""
    return run["chunks"] > 1 or (run["in_pieces"] and not run["trim"])


SCATTERED = [name for name in RUNS if name in SAMPLES and is_scattered(RUNS[name])]
UNSCATTERED = [name for name in RUNS if name in SAMPLES and not is_scattered(RUNS[name])]
MERGED = [name for name in SAMPLES if len(SAMPLES[name]["runs"]) > 1]


def raw_reads_of(wildcards) -> list:
    return RUNS[wildcards.run_id]["files"]


def read_stamp(wildcards) -> str:
    return stamp(raw_reads_of(wildcards))


def search_stamp(wildcards) -> str:
    return stamp(raw_reads_of(wildcards) + PLAN["model"])


def mates_in(folder: str, pattern: str, wildcards) -> list:
    """Rules write a folder where a run may have one file or two. These are its files."""
    run = RUNS[wildcards.run_id]
    mates = [1] if run["in_pieces"] else range(1, len(run["files"]) + 1)
    return [f"{WORK}/reads/{run['id']}/{folder}/{pattern.format(mate)}" for mate in mates]


def ready_reads_of(wildcards) -> list:
    return [f"{RUN_WORK}/trimmed"] if RUNS[wildcards.run_id]["trim"] else raw_reads_of(wildcards)


def ready_files_of(wildcards) -> list:
    return mates_in("trimmed", "{}.fq.gz", wildcards) if RUNS[wildcards.run_id]["trim"] else raw_reads_of(wildcards)


def chunk_reads_of(wildcards) -> list:
    return ready_reads_of(wildcards) if wildcards.chunk == WHOLE else [f"{RUN_WORK}/chunks"]


def chunk_files_of(wildcards) -> list:
    if wildcards.chunk == WHOLE:
        return ready_files_of(wildcards)
    return mates_in("chunks", number_of(wildcards.chunk) + "_{}.gz", wildcards)


def scatter_option(wildcards) -> str:
    return "--pieces" if RUNS[wildcards.run_id]["in_pieces"] else "--reads"


def fastp_files(wildcards) -> str:
    plain, trimmed = mates_in("plain", "001_{}.gz", wildcards), mates_in("trimmed", "{}.fq.gz", wildcards)
    return shlex.join(word for mate in zip(("-i", "-I"), plain, ("-o", "-O"), trimmed) for word in mate)


def run_calls_of(wildcards) -> list:
    return [
        f"{WORK}/reads/{run['id']}/" + ("gathered.tsv.gz" if is_scattered(run) else f"{WHOLE}.calls.tsv.gz")
        for run in SAMPLES[wildcards.sample]["runs"]
    ]


# fastp reads only gzipped or plain FASTQ with four lines to a record, so the reads are first written in that form.
rule fastp:
    input:
        raw_reads_of,
    output:
        plain=temp(directory(f"{RUN_WORK}/plain")),
        reads=directory(f"{RUN_WORK}/trimmed"),
        json=f"{RUN_RESULT}.fastp.json",
    log:
        f"{RUN_LOGS}/fastp.log",
    params:
        kind=scatter_option,
        files=fastp_files,
        stamp=read_stamp,
    threads: THREADS
    conda:
        "../envs/fastp.yaml"
    shell:
        """
        exec &> {log:q}
        diadem workflow scatter -t {threads} -n 1 {params.kind} -o {output.plain:q} {input:q}
        mkdir {output.reads:q}
        fastp -w {threads} {params.files} --dont_eval_duplication -R {wildcards.run_id} -j {output.json:q} -h /dev/null
        diadem workflow verify --fastp {output.json:q} {output.plain:q}/*.gz
        """


rule scatter_reads:
    input:
        ready_reads_of,
    output:
        temp(directory(f"{RUN_WORK}/chunks")),
    log:
        f"{RUN_LOGS}/scatter.log",
    params:
        kind=scatter_option,
        chunks=lambda wildcards: RUNS[wildcards.run_id]["chunks"],
        files=ready_files_of,
        stamp=read_stamp,
    threads: THREADS
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem workflow scatter {params.kind} -t {threads} -n {params.chunks} -o {output:q} {params.files:q} 2> {log:q}"


if len(PARTS) == 1:

    rule reads:
        input:
            reads=ready_reads_of,
            model=READ_MODEL,
        output:
            f"{RUN_RESULT}.calls.tsv.gz",
        log:
            f"{RUN_LOGS}/reads.log",
        wildcard_constraints:
            run_id=any_of(UNSCATTERED),
        params:
            options=THRESHOLD + DEVICE_OPTION,
            files=ready_files_of,
            stamp=search_stamp,
        threads: THREADS
        resources:
            mem_mb=memory_beside(READ_MODEL),
            gpu=GPUS,
        conda:
            "../envs/diadem.yaml"
        shell:
            "diadem reads -t {threads} --model {input.model:q} {params.options} -o {output:q} {params.files:q} 2> {log:q}"

    use rule reads as reads_chunk with:
        input:
            reads=chunk_reads_of,
            model=READ_MODEL,
        output:
            f"{RUN_WORK}/{{chunk}}.calls.tsv.gz",
        log:
            f"{RUN_LOGS}/{{chunk}}.reads.log",
        wildcard_constraints:
            run_id=any_of(RUNS),
        params:
            options=THRESHOLD + DEVICE_OPTION,
            files=chunk_files_of,
            stamp=search_stamp,

else:

    rule match_part:
        input:
            reads=chunk_reads_of,
            model=READ_MODEL,
        output:
            f"{RUN_WORK}/{{chunk}}/{{part}}.evidence",
        log:
            f"{RUN_LOGS}/{{chunk}}.match.{{part}}.log",
        params:
            part=lambda wildcards: int(number_of(wildcards.part)),
            files=chunk_files_of,
            stamp=search_stamp,
        threads: THREADS
        resources:
            mem_mb=growing(PART_MEGABYTES + 4000),
        conda:
            "../envs/diadem.yaml"
        shell:
            "diadem seeds match -t {threads} --part {params.part} --model {input.model:q} -o {output:q} {params.files:q}"
            " 2> {log:q}"

    rule call_reads:
        input:
            evidence=[f"{RUN_WORK}/{WHOLE}/{part}.evidence" for part in PARTS],
            model=READ_MODEL,
        output:
            f"{RUN_RESULT}.calls.tsv.gz",
        log:
            f"{RUN_LOGS}/reads.log",
        wildcard_constraints:
            run_id=any_of(UNSCATTERED),
        params:
            threshold=THRESHOLD,
        threads: THREADS
        conda:
            "../envs/diadem.yaml"
        shell:
            "diadem seeds call -t {threads} --model {input.model:q} {params.threshold} -o {output:q} {input.evidence:q}"
            " 2> {log:q}"

    use rule call_reads as call_chunk with:
        input:
            evidence=[f"{RUN_WORK}/{{chunk}}/{part}.evidence" for part in PARTS],
            model=READ_MODEL,
        output:
            f"{RUN_WORK}/{{chunk}}.calls.tsv.gz",
        log:
            f"{RUN_LOGS}/{{chunk}}.reads.log",
        wildcard_constraints:
            run_id=any_of(RUNS),


rule gather_reads:
    input:
        lambda wildcards: [f"{RUN_WORK}/{chunk}.calls.tsv.gz" for chunk in chunk_names(RUNS[wildcards.run_id]["chunks"])],
    output:
        f"{RUN_RESULT}.calls.tsv.gz",
    log:
        f"{RUN_LOGS}/gather.log",
    wildcard_constraints:
        run_id=any_of(SCATTERED),
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem workflow gather -o {output:q} {input:q} 2> {log:q}"


use rule gather_reads as gather_run with:
    output:
        f"{RUN_WORK}/gathered.tsv.gz",
    wildcard_constraints:
        run_id=any_of(RUNS),


rule merge_runs:
    input:
        run_calls_of,
    output:
        f"{READ_RESULT}.calls.tsv.gz",
    log:
        f"{READ_LOGS}/merge.log",
    wildcard_constraints:
        sample=any_of(MERGED),
    params:
        order=lambda wildcards: [run["id"] for run in SAMPLES[wildcards.sample]["runs"]],  # inputs are compared as a set
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem workflow gather --runs -o {output:q} {input:q} 2> {log:q}"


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
    params:
        test="" if config["presence_test"] else "--no-presence-test",
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem abundance profile -t {threads} {params.test} --sample {wildcards.sample} --model {input.model:q}"
        " --kraken {output.kraken:q} --krona {output.krona:q} -o {output.profile:q} {input.calls:q} 2> {log:q}"
