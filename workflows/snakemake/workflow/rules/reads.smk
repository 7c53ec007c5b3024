"""Reads to calls and profiles."""

READ_WORK = f"{WORK}/reads/{{sample}}"
READ_LOGS = f"{LOGS}/reads/{{sample}}"
READ_RESULT = f"{OUT}/reads/{{sample}}"
SCATTERED = [name for name in SAMPLES_WITH["reads"] if SAMPLES[name]["read_chunks"] > 1]
UNSCATTERED = [name for name in SAMPLES_WITH["reads"] if name not in SCATTERED]
THRESHOLD = option("--threshold", config["threshold"])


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


def chunk_files_of(wildcards) -> list:
    if wildcards.chunk == WHOLE:
        return ready_files_of(wildcards)
    return mates_in("chunks", number_of(wildcards.chunk) + "_{}.gz", wildcards)


def fastp_files(wildcards) -> str:
    flags = zip(("-i", "-I"), raw_reads_of(wildcards), ("-o", "-O"), mates_in("trimmed", "{}.fq.gz", wildcards))
    return shlex.join(word for mate in flags for word in mate)


def memory_for_reads(wildcards, input, attempt) -> int:
    model_bytes = os.path.getsize(input.model[0]) if os.path.exists(input.model[0]) else 0
    return model_bytes // 10**6 + 4000 * attempt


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


if len(PARTS) == 1:

    rule reads:
        input:
            reads=ready_reads_of,
            model=READ_MODEL,
        output:
            f"{READ_RESULT}.calls.tsv.gz",
        log:
            f"{READ_LOGS}/reads.log",
        wildcard_constraints:
            sample=any_of(UNSCATTERED),
        params:
            options=THRESHOLD + DEVICE_OPTION,
            files=ready_files_of,
        threads: THREADS
        resources:
            mem_mb=memory_for_reads,
            gpu=GPUS,
        shell:
            "diadem reads -t {threads} --model {input.model:q} {params.options} -o {output:q} {params.files:q} 2> {log:q}"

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
            options=THRESHOLD + DEVICE_OPTION,
            files=chunk_files_of,

else:

    rule match_part:
        input:
            reads=lambda wildcards: ready_reads_of(wildcards) if wildcards.chunk == WHOLE else f"{READ_WORK}/chunks",
            model=READ_MODEL,
        output:
            f"{READ_WORK}/{{chunk}}/{{part}}.evidence",
        log:
            f"{READ_LOGS}/{{chunk}}.match.{{part}}.log",
        params:
            part=lambda wildcards: int(number_of(wildcards.part)),
            files=chunk_files_of,
        threads: THREADS
        resources:
            mem_mb=growing(PART_MEGABYTES + 4000),
        shell:
            "diadem seeds match -t {threads} --part {params.part} --model {input.model:q} -o {output:q} {params.files:q}"
            " 2> {log:q}"

    rule call_reads:
        input:
            evidence=[f"{READ_WORK}/{WHOLE}/{part}.evidence" for part in PARTS],
            model=READ_MODEL,
        output:
            f"{READ_RESULT}.calls.tsv.gz",
        log:
            f"{READ_LOGS}/reads.log",
        wildcard_constraints:
            sample=any_of(UNSCATTERED),
        params:
            threshold=THRESHOLD,
        threads: THREADS
        shell:
            "diadem seeds call -t {threads} --model {input.model:q} {params.threshold} -o {output:q} {input.evidence:q}"
            " 2> {log:q}"

    use rule call_reads as call_chunk with:
        input:
            evidence=[f"{READ_WORK}/{{chunk}}/{part}.evidence" for part in PARTS],
            model=READ_MODEL,
        output:
            f"{READ_WORK}/{{chunk}}.calls.tsv.gz",
        log:
            f"{READ_LOGS}/{{chunk}}.reads.log",
        wildcard_constraints:
            sample=any_of(SCATTERED),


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
    params:
        test="" if config["presence_test"] else "--no-presence-test",
    shell:
        "diadem abundance profile -t {threads} {params.test} --sample {wildcards.sample} --model {input.model:q}"
        " --kraken {output.kraken:q} --krona {output.krona:q} -o {output.profile:q} {input.calls:q} 2> {log:q}"
