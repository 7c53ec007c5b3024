#!/usr/bin/env bats
# What nf-core and the Snakemake catalog expect.
load common
load workflows
load workflow_scenarios

# stand_in_for_conda: a conda that makes empty environments, and notes the file of each in ./created.
stand_in_for_conda() {
    mkdir -p conda/bin
    cat >conda/bin/conda <<EOF
#!/usr/bin/env bash
case \$1 in
env) mkdir -p "\$4" && realpath "\$6" >>"$PWD/created" ;;
info) printf '{\n  "conda_prefix": "%s",\n}\n' "$PWD/conda" ;;
esac
EOF
    touch conda/bin/activate
    chmod +x conda/bin/conda
    PATH=$PWD/conda/bin:$PATH
}

@test "the schemas are valid, take the sheets that the workflows take, and refuse broken ones" {
    taxprofiler_study
    printf 'sample,contigs\na b,a.fa\n' >name.csv
    printf 'sample,contigs,fastq_2\na,a.fa,a.fq\n' >mate.csv
    printf 'sample,group\na,ill\n' >empty.csv
    run -0 python3 "$ROOT/tests/workflow_schemas.py" "$ROOT/workflows" "$EXAMPLES/samples.tsv" study/samples.csv \
        name.csv mate.csv empty.csv
    [[ ${lines[*]} == 'valid valid invalid invalid invalid' ]]
}

@test "Snakemake's linter finds a log and an environment for every rule" {
    local settings
    for settings in 'trim=true' 'one_pass=true part_size=110K' 'read_method=lstmattn'; do
        # shellcheck disable=SC2086 # they are words
        run workflow snakemake9 "input=$EXAMPLES/samples.tsv" "reference=$EXAMPLES/reads/reference.tsv" $settings --lint
        [[ $output =~ Lints|Congratulations && $output != *"Lints for rule"* ]]
    done
}

@test "with conda, Snakemake asks for no program on PATH" {
    small_study study
    without_program multiqc
    local engine settings=(input=study/samples.tsv model=study/reads.model -l)
    for engine in snakemake7 snakemake9; do
        run ! workflow $engine "${settings[@]}"
        [[ $output == *"not on PATH: multiqc"* ]]
        run -0 workflow $engine "${settings[@]}" --use-conda
        [[ $output == *merge_runs* ]]
    done
}

@test "with conda, Nextflow asks for every module's environment, and for no program on PATH" {
    small_study study
    stand_in_for_conda
    without_program multiqc
    # shellcheck disable=SC2034 # workflows.bash reads it
    ENGINE_OPTIONS=(-profile conda)
    run ! workflow nextflow input=study/samples.tsv model=study/reads.model one_pass=true trim=true
    [[ $output == *"multiqc: command not found"* ]]
    [[ $(sed 's|.*/modules/||' created | sort -u | xargs -n 1 dirname | xargs) == 'diadem fastp krona multiqc' ]]
}
