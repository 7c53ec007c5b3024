"""The steps that see every sample."""

FASTP_REPORTS = [f"{OUT}/reads/{name}.fastp.json" for name in TRIMMED]


def each_sample(kind: str, suffix: str) -> list:
    return [f"{OUT}/{kind}/{name}.{suffix}" for name in SAMPLES_WITH[kind]]


rule table:
    input:
        lambda wildcards: each_sample(wildcards.kind, "profile.tsv"),
    output:
        percent=f"{OUT}/cohort/{{kind}}.percent.tsv",
        counts=f"{OUT}/cohort/{{kind}}.counts.tsv",
        chart=f"{WORK}/{{kind}}_mqc.json",
    log:
        f"{LOGS}/{{kind}}.table.log",
    wildcard_constraints:
        kind="contigs|reads",
    params:
        rank=lambda wildcards: option("--rank", config["rank"] if wildcards.kind == "reads" else None),
        unit=lambda wildcards: "reads" if wildcards.kind == "reads" else "bases",
    conda:
        "../envs/diadem.yaml"
    shell:
        """
        exec 2> {log:q}
        profiles=({input:q})
        diadem abundance table -t {threads} {params.rank} -o {output.percent:q} "${{profiles[@]}}"
        diadem abundance table -t {threads} {params.rank} -q --value {params.unit} -o {output.counts:q} "${{profiles[@]}}"
        diadem workflow multiqc -o {output.chart:q} {output.counts:q}
        """


rule explained:
    input:
        each_sample("reads", "profile.tsv"),
    output:
        f"{WORK}/explained_mqc.json",
    log:
        f"{LOGS}/explained.log",
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem workflow explained -o {output:q} {input:q} 2> {log:q}"


rule trimmed:
    input:
        FASTP_REPORTS,
    output:
        f"{WORK}/trimmed_mqc.json",
    log:
        f"{LOGS}/trimmed.log",
    conda:
        "../envs/diadem.yaml"
    shell:
        "diadem workflow trimmed -o {output:q} {input:q} 2> {log:q}"


rule krona:
    input:
        lambda wildcards: each_sample(wildcards.kind, "krona"),
    output:
        chart=f"{OUT}/cohort/{{kind}}.html",
        version=f"{WORK}/{{kind}}.krona_mqc_versions.yml",
    log:
        f"{LOGS}/{{kind}}.krona.log",
    params:
        # ktImportText cuts at commas and colons, which the path to this folder may have.
        folder=lambda wildcards: f"{OUT}/{wildcards.kind}",
        samples=lambda wildcards: [f"{name}.krona,{name}" for name in SAMPLES_WITH[wildcards.kind]],
    conda:
        "../envs/krona.yaml"
    shell:
        """
        exec &> {log:q}
        printf 'krona: "%s"\\n' "$(ktImportText | grep -o 'KronaTools [0-9.]*' | cut -d' ' -f2)" > {output.version:q}
        cd {params.folder:q}
        ktImportText -o ../cohort/{wildcards.kind}.html {params.samples}
        """


rule lefse:
    input:
        table=f"{OUT}/cohort/reads.percent.tsv",
        sheet=PLAN["sheet"],
    output:
        table=f"{OUT}/lefse/lefse.input.tsv",
        names=f"{OUT}/lefse/lefse.names.tsv",
        formatted=temp(f"{WORK}/lefse.in"),
        result=f"{OUT}/lefse/lefse.res",
        plot=f"{OUT}/lefse/lefse.png",
    log:
        f"{LOGS}/lefse.log",
    params:
        columns=option("--class", config["class_column"]) + " " + option("--subclass", config["subclass_column"]),
        rows="-c 1 -s 2 -u 3" if config["subclass_column"] else "-c 1 -u 2",
        folder=lambda wildcards, output: os.path.dirname(output.plot),
        stamp=stamp(PLAN["sheet"]),
    conda:
        "../envs/lefse.yaml"
    shell:
        """
        exec &> {log:q}
        export PYTHONHASHSEED=0
        diadem abundance lefse --metadata {input.sheet:q} {params.columns} --map {output.names:q} -o {output.table:q} {input.table:q}
        lefse_format_input.py {output.table:q} {output.formatted:q} {params.rows} -o 1000000
        lefse_run.py {output.formatted:q} {output.result:q}
        cd {params.folder:q}  # with nothing to draw, LEfSe hands the plot's name to a shell unquoted
        lefse_plot_res.py --dpi 150 lefse.res lefse.png
        """


rule multiqc:
    input:
        expand(f"{WORK}/{{kind}}_mqc.json", kind=KINDS),
        [f"{WORK}/explained_mqc.json"] if SAMPLES_WITH["reads"] else [],
        [f"{WORK}/trimmed_mqc.json", *FASTP_REPORTS] if TRIMMED else [],
        [f"{WORK}/{kind}.krona_mqc_versions.yml" for kind in KINDS[:1]],
    output:
        report=f"{OUT}/multiqc/multiqc_report.html",
        data=directory(f"{OUT}/multiqc/multiqc_report_data"),
        versions=f"{WORK}/diadem_mqc_versions.yml",
    log:
        f"{LOGS}/multiqc.log",
    params:
        folder=lambda wildcards, output: os.path.dirname(output.report),
        snakemake=snakemake.__version__,
    conda:
        "../envs/multiqc.yaml"
    shell:
        """
        exec &> {log:q}
        printf '%s: "%s"\\n' snakemake {params.snakemake} diadem "$(diadem --version | cut -d' ' -f2)" > {output.versions:q}
        multiqc --title Diadem --filename multiqc_report.html --fullnames -m custom_content -m fastp --force \\
            --cl-config '{{no_ai: true, no_version_check: true, show_analysis_paths: false}}' \\
            --outdir {params.folder:q} {input:q} {output.versions:q}
        """
