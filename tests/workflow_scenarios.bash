# What each engine must do: `load workflow_scenarios`, after `load workflows`.
# shellcheck disable=SC2154 # bats sets status and output

# Puts a diadem on PATH that notes each command in $STEPS, so that the evidence of what ran is not the engine's own.
# While the file $STEPS.hold exists, it stops before merging and leaves its process number in $STEPS.held.
watch_steps() {
    export STEPS=$PWD/steps
    mkdir spy
    cat >spy/diadem <<EOF
#!/bin/sh
case \$* in --version | "workflow plan"*) ;; *) echo "\$*" >>"$STEPS" ;; esac
if [ "\$1" = merge ] && [ -e "$STEPS.hold" ]; then echo \$\$ >"$STEPS.held"; exec sleep 600; fi
exec "$(command -v diadem)" "\$@"
EOF
    chmod +x spy/diadem
    PATH=$PWD/spy:$PATH
}

# without_program NAME: takes the folders that hold it off PATH.
without_program() {
    local path
    while path=$(type -P "$1"); do
        PATH=$(tr : '\n' <<<"$PATH" | grep -vxF "${path%/*}" | paste -sd:)
    done
}

# watched ENGINE SETTING...: `workflow`, after which $STEPS holds only its commands.
watched() {
    : >"$STEPS"
    workflow "$@"
    cp "$STEPS" steps.last
}

# The distinct commands of the last watched run, without their options.
commands_run() {
    sed -E 's/ -.*//' steps.last | LC_ALL=C sort -u | paste -sd,
}

runs_the_examples() {
    local settings=("input=$EXAMPLES/samples.tsv" "reference=$EXAMPLES/reads/reference.tsv"
        "host=$EXAMPLES/reads/host.fa.gz" class_column=group)
    diadem train -q --host "$EXAMPLES/reads/host.fa.gz" -o reads.model "$EXAMPLES/reads/reference.tsv"
    plain "$EXAMPLES/samples.tsv" reads.model
    watch_steps
    watched "$1" "${settings[@]}"
    cmp reads.model results/model/reads.model
    same_as_plain
    diadem abundance lefse --metadata "$EXAMPLES/samples.tsv" --class group expected/cohort/reads.percent.tsv |
        cmp - results/lefse/lefse.input.tsv
    [[ $(awk -F'\t' '$1 == "Vibrio_cholerae" { print $3 }' results/lefse/lefse.res) == case ]]
    [[ $(head -c 4 results/lefse/lefse.png | tail -c 3) == PNG ]]
    grep -q '<dataset>control4</dataset>' results/cohort/reads.html
    grep -q 'name="plastid"' results/cohort/contigs.html
    python3 "$ROOT/tests/workflow_page.py" results "${1%[79]}"

    watched "$1" "${settings[@]}"
    [[ -z $(commands_run) ]]
    if [[ $1 == nextflow ]]; then
        run grep 'Submitted process' .nextflow.log
        [[ $status == 1 ]]
    else
        run workflow "$1" "${settings[@]}"
        [[ $output == *"Nothing to be done"* ]]
    fi
}

# killed ENGINE SETTING...: starts a run, and kills the engine and its jobs without warning when it comes to `merge`.
killed() {
    touch "$STEPS.hold"
    set -m
    workflow "$@" 3>&- &
    local group=$!
    set +m
    until [[ -s $STEPS.held ]]; do
        kill -0 $group
        sleep 0.2
    done
    kill -KILL -- -$group
    kill -KILL "$(<"$STEPS.held")" 2>/dev/null || true
    wait $group || true
    rm "$STEPS.hold"
    [[ $1 == nextflow ]] || workflow "$@" --unlock
}

# One study through its life, in chunks and trimmed, under paths that a shell would act on.
reruns_only_what_changed() {
    local study='my study (é) & co; 1' out='out, 1'
    local settings=("input=$study/samples.tsv" "model=$study/reads.model" "outdir=$out" skip_multiqc=true trim=true)
    local chunked=("${settings[@]}" chunk_size=100K)
    small_study "$study"
    export TRIM=yes
    watch_steps

    killed "$1" "${chunked[@]}"
    [[ ! -e $out/contigs/s1.calls.tsv ]]
    grep -q '^workflow gather' "$STEPS"
    watched "$1" "${chunked[@]}"
    [[ $(commands_run) == *merge* && $(commands_run) != *kmerize* ]]
    plain "$study/samples.tsv" "$study/reads.model"
    same_as_plain "$out"

    cp expected/contigs/s1.calls.tsv first.calls.tsv
    watched "$1" "${chunked[@]}" cutoff=0.99
    [[ $(commands_run) == "abundance profile,abundance table,merge,split,workflow multiqc" ]]
    run grep -e --candidates -e reads steps.last
    [[ $status == 1 ]]
    CONTIG_OPTIONS='-p 0.99' plain "$study/samples.tsv" "$study/reads.model"
    same_as_plain "$out"
    run cmp first.calls.tsv expected/contigs/s1.calls.tsv
    [[ $status == 1 ]]

    # The new sample sorts first. It has a folder of bins, and single reads that make two chunks.
    mkdir "$study/my bins"
    cp "$EXAMPLES/reads/genomes/Vibrio_cholerae.fa.gz" "$study/my bins/bin (1).fa.gz"
    cp "$EXAMPLES/reads/genomes/Vibrio_cholerae.fa.gz" "$study/-a b.fa.gz"
    cat "$EXAMPLES"/reads/samples/control?_R1.fq.gz >"$study/a & b.fq.gz"
    printf '007\t./-a b.fa.gz\tmy bins\ta & b.fq.gz\t\n' >>"$study/samples.tsv"
    watched "$1" "${chunked[@]}" cutoff=0.99
    [[ $(grep -c '^kmerize' steps.last) == 2 && $(grep -c '^reads' steps.last) == 2 ]]
    [[ $(grep s1 steps.last | grep -v '^workflow explained' | sed 's/ -.*//' | uniq) == "abundance table" ]]
    CONTIG_OPTIONS='-p 0.99' plain "$study/samples.tsv" "$study/reads.model"
    same_as_plain "$out"

    watched "$1" "${settings[@]}" one_pass=true cutoff=0.5,0.9 prior=equal min_length=5000 threshold=0.9 rank=genus \
        presence_test=false "contig_model=$ROOT/models/contigs"
    [[ $(commands_run) == *contigs* && $(commands_run) != *merge* ]]
    CONTIG_OPTIONS='-p 0.5,0.9 --prior equal -m 5000' READ_OPTIONS='--threshold 0.9' RANK=genus \
        PROFILE_OPTIONS=--no-presence-test plain "$study/samples.tsv" "$study/reads.model"
    same_as_plain "$out"
}

# Seeds, then a network in their place, then a longer training, then that network ready-made.
trains_a_network() {
    local study='my study (é) & co; 1'
    local settings=("input=$study/samples.tsv" one_pass=true) reference=$study/reference.tsv
    local network=("${settings[@]}" "reference=$reference" read_method=lstmattn network_preset=compact)
    small_study "$study"
    cp -r "$EXAMPLES"/reads/{reference.tsv,genomes,host.fa.gz} "$study"
    printf 'host.fa.gz\thost\n' >>"$reference"
    diadem lstmattn train -q --steps 8 -o short.model "$reference"
    diadem lstmattn train -q --steps 10 -o network.model "$reference"
    watch_steps

    run workflow "$1" "${network[@]}" "host=$study/host.fa.gz"
    [[ $status != 0 && $output == *"with the label host"* && ! -e $STEPS && ! -e results ]]

    watched "$1" "${settings[@]}" "reference=$reference" skip_multiqc=true
    [[ $(commands_run) == *,train,* && $(commands_run) != *lstmattn* ]]
    watched "$1" "${network[@]}" network_steps=8 skip_multiqc=true
    [[ $(commands_run | sed 's/workflow explained,//') == "abundance profile,abundance table,lstmattn train,reads,workflow multiqc" ]]
    grep -q '^lstmattn train .*--preset compact' steps.last
    [[ $1 != nextflow || $(grep '^lstmattn train' steps.last) != *' /'* ]]
    cmp short.model results/model/reads.model

    watched "$1" "${network[@]}" network_steps=10
    cmp network.model results/model/reads.model
    plain "$study/samples.tsv" network.model
    same_as_plain
    grep -q '^Vibrio cholerae' results/cohort/reads.counts.tsv
    grep -q '^host' results/cohort/reads.counts.tsv
    python3 "$ROOT/tests/workflow_page.py" results "${1%[79]}"

    watched "$1" "${settings[@]}" model=network.model chunk_size=40K threshold=0.8 skip_multiqc=true
    [[ $(commands_run) == *"workflow gather"* && $(commands_run) != *train* ]]
    READ_OPTIONS='--threshold 0.8' plain "$study/samples.tsv" network.model
    same_as_plain
}

# Three parts are built and searched apart, for a sample that is scattered and for one that is not.
works_in_parts() {
    local study='my study (é) & co; 1' reference=$EXAMPLES/reads/reference.tsv host=$EXAMPLES/reads/host.fa.gz
    local settings=("input=$study/samples.tsv" one_pass=true skip_multiqc=true chunk_size=40K)
    local training=("reference=$reference" "host=$host" part_size=110K)
    small_study "$study"
    gzip -dc "$study/case1_R1.fq.gz" | sed -n 1,200p >"$study/few.fq"
    printf 's2\t\t\tfew.fq\t\n' >>"$study/samples.tsv"
    diadem train -q --host "$host" --part-size 110K -o parts.model "$reference"
    watch_steps

    watched "$1" "${settings[@]}" "${training[@]}"
    [[ $(grep -c '^seeds build' steps.last) == 3 && $(grep -c '^seeds match' steps.last) == 9 ]]
    [[ $1 != nextflow || $(grep '^seeds build' steps.last) != *' /'* ]]
    cmp parts.model results/model/reads.model
    plain "$study/samples.tsv" parts.model
    same_as_plain

    watched "$1" "${settings[@]}" "${training[@]}" threshold=0.9
    [[ $(commands_run) == *"seeds call"* && ! $(commands_run) =~ build|join|match ]]
    READ_OPTIONS='--threshold 0.9' plain "$study/samples.tsv" parts.model
    same_as_plain

    watched "$1" "${settings[@]}" model=parts.model threshold=0.9 outdir=given
    [[ $(grep -c '^seeds match' steps.last) == 9 ]]
    same_as_plain given
}

# The first training fails once it has written a checkpoint, since its model has no place to go.
resumes_a_training() {
    local reference=$EXAMPLES/reads/reference.tsv
    local settings=(input=study/samples.tsv "reference=$reference" read_method=lstmattn one_pass=true skip_multiqc=true)
    small_study study
    mkdir failing
    cat >failing/diadem <<EOF
#!/bin/sh
[ "\$1" != lstmattn ] || set -- "\$@" --checkpoint-seconds 0 -o /dev/full
exec "$(command -v diadem)" "\$@"
EOF
    chmod +x failing/diadem
    local steps
    for steps in 1 8; do
        PATH=$PWD/failing:$PATH run ! workflow "$1" "${settings[@]}" network_steps=$steps
        grep -q 'No space left' results/logs/train.log
    done
    workflow "$1" "${settings[@]}" network_steps=8
    grep -q 'resuming training after step 8' results/logs/train.log
    diadem lstmattn train -q --steps 8 -o - "$reference" | cmp - results/model/reads.model
    [[ ! -e results/work/checkpoints ]]
}

# shellcheck disable=SC2016 # the name must stay text
refuses_a_bad_sheet() {
    printf 'sample,contigs\ngood,%s\n"it'\''s $(touch ran)",%s\n' "$EXAMPLES"/contigs/contigs.fa.gz{,} >samples.csv
    watch_steps
    run workflow "$1" input=samples.csv
    [[ $status != 0 && $output == *"line 3: rename the sample \"it's \$(touch ran)\""* ]]
    [[ ! -e $STEPS && ! -e results && ! -e ran ]]
    run workflow "$1" input=samples.csv cutof=0.9
    [[ $status != 0 && $output == *cutof* && $output != *"line 3"* ]]
    sed -i '$d' samples.csv
    without_program multiqc
    run workflow "$1" input=samples.csv
    [[ $status != 0 && $output == *"not on PATH: multiqc"* && ! -e $STEPS ]]
}

serves_as_a_module() {
    small_study study
    CONTIG_OPTIONS='-m 5000' plain study/samples.tsv study/reads.model
    cat >Snakefile <<EOF
rule report:
    input: "d/cohort/reads.percent.tsv", "d/cohort/contigs.percent.tsv", "d/contigs/s1.classes"
    output: "mine.txt"
    shell: "head -n 1 {input[0]} > {output}"

module diadem:
    snakefile: "$ROOT/workflows/snakemake/workflow/Snakefile"
    config: {"input": "study/samples.tsv", "model": "study/reads.model", "outdir": "d", "min_length": 5000, "chunk_size": "40K"}

use rule * from diadem as diadem_*
EOF
    "$1" --cores 2 --scheduler greedy mine.txt
    [[ $(<mine.txt) == $'taxon\ts1' ]]
    same_as_plain d
}

# taxprofiler_study: study/samples.csv, as nf-core/taxprofiler takes it, and the model of small_study.
taxprofiler_study() {
    small_study study
    cp "$EXAMPLES"/reads/samples/case2_R1.fq.gz study/single.fq.gz
    gzip -dc "$EXAMPLES/reads/samples/case3_R1.fq.gz" | awk 'NR % 4 == 1 { sub(/@/, ">") } NR % 4 % 3' >study/reads.fa
    gzip -dc "$EXAMPLES/reads/samples/case4_R1.fq.gz" >unwrapped.fq
    awk 'NR % 2 == 0 && NR > 400 { $0 = substr($0, 1, 60) "\n" substr($0, 61) } 1' unwrapped.fq >study/wrapped.fq
    awk 'NR % 4 == 0 && NR > 40 { gsub(/./, "#") } 1' unwrapped.fq >study/poor.fq
    nanopore_reads Vibrio_cholerae 24 >vibrio.fq
    nanopore_reads Escherichia_coli 24 >coli.fq
    mkdir study/barcode0{1,2}
    split -l 8 -d --filter "gzip >\$FILE.fastq.gz" vibrio.fq study/barcode01/pass_
    split -l 48 -d --filter "samtools import -0 - -o \$FILE.bam" coli.fq study/barcode02/pass_
    touch study/barcode01/summary.txt
    cat >study/samples.csv <<EOF
sample,run_accession,instrument_platform,fastq_1,fastq_2,fasta
2612,ERR2,ILLUMINA,case1_R1.fq.gz,case1_R2.fq.gz,
ont,ERR5,OXFORD_NANOPORE,barcode02,,
2612,ERR1,ILLUMINA,single.fq.gz,,
2612,ERR3,OXFORD_NANOPORE,barcode01,,
2612,ERR4,ILLUMINA,,,reads.fa
wrapped,ERR6,ILLUMINA,wrapped.fq,,
poor,ERR7,ILLUMINA,poor.fq,,
EOF
}

# calls_of R1 [R2]: the rows of the study's model for those reads. trimmed_calls_of trims them first.
calls_of() {
    diadem reads -q --model study/reads.model "$@" | sed 1d
}

trimmed_calls_of() {
    fastp -w 1 -i "$1" -o 1.fq ${2:+-I "$2" -O 2.fq} --dont_eval_duplication -j /dev/null -h /dev/null 2>/dev/null
    calls_of 1.fq ${2:+2.fq}
}

has_calls() {
    cmp - <(gzip -dc "results/reads/$1.calls.tsv.gz" | sed 1d)
}

merges_runs() {
    local settings=(input=study/samples.csv model=study/reads.model trim=true chunk_size=40K)
    taxprofiler_study
    watch_steps
    run -0 watched "$1" "${settings[@]}"
    [[ $output == *"barcode01: passed over, as no files of reads: summary.txt"* ]]
    [[ $(grep -c '^reads.*2612+ERR3' steps.last) == 1 ]]
    {
        trimmed_calls_of study/case1_R?.fq.gz
        trimmed_calls_of study/single.fq.gz
        calls_of vibrio.fq
        calls_of study/reads.fa
    } | has_calls 2612
    calls_of coli.fq | has_calls ont
    trimmed_calls_of unwrapped.fq | has_calls wrapped
    diadem abundance profile -q --model study/reads.model --sample 2612 results/reads/2612.calls.tsv.gz |
        cmp - results/reads/2612.profile.tsv
    [[ $(head -n 1 results/cohort/reads.counts.tsv | xargs) == 'taxon 2612 ont poor wrapped' ]]
    [[ $(cd results/reads && echo *+*) == '2612+ERR1.fastp.json 2612+ERR2.fastp.json' ]]
    grep -q 'Trimming removed most of the reads of poor (10 of 320 left)\.' results/multiqc/multiqc_report.html
    [[ $(cut -f 1,2 results/multiqc/multiqc_report_data/multiqc_diadem_trimmed.txt | xargs) == \
        'Sample before 2612+ERR1 320 2612+ERR2 640 poor 320 wrapped 320' ]]
    grep -q fastp results/multiqc/multiqc_report_data/multiqc_software_versions.txt

    # One piece is replaced by an older file, and the sample gets another run.
    nanopore_reads Helicobacter_pylori 2 | gzip >study/barcode01/pass_11.fastq.gz
    backdate study/barcode01/pass_11.fastq.gz
    echo "2612,ERR8,PACBIO_SMRT,$PWD/coli.fq,," >>study/samples.csv
    watched "$1" "${settings[@]}" skip_multiqc=true
    [[ $(grep '^reads' steps.last | grep -o 'ERR.' | sort -u | xargs) == 'ERR3 ERR8' ]]
    [[ $(grep -c '^abundance profile' steps.last) == 1 ]]
    [[ $(gzip -dc results/reads/2612.calls.tsv.gz | cut -f 1 | grep -c -E '^long_(Helicobacter|Escherichia)') == 26 ]]
}

# backdate FILE...: makes them older than any result.
backdate() {
    touch -d 2001-01-01 "$@"
}

# The contigs are scattered, so that the job which reads them leaves only temporary files.
notices_older_inputs_and_another_build() {
    local settings=(input=study/samples.tsv model=study/reads.model skip_multiqc=true chunk_size=100K)
    small_study study
    mkdir -p copy/models
    cp -r "$(dirname "$(command -v diadem)")" copy/bin
    cp -r "$ROOT/models/contigs" copy/models
    watch_steps
    watched "$1" "${settings[@]}"

    # The same build in another place, an older bin table and an older model.
    sed -i "s|^exec .*|exec \"$PWD/copy/bin/diadem\" \"\$@\"|" spy/diadem
    sed -i '$d' study/bins.tsv
    diadem train -q --host "$EXAMPLES/reads/host.fa.gz" -o study/reads.model "$EXAMPLES/reads/reference.tsv"
    backdate study/{bins.tsv,reads.model}
    watched "$1" "${settings[@]}"
    [[ $(commands_run) == *merge,reads* && $(commands_run) != *kmerize* ]]

    gzip -dc "$EXAMPLES/contigs/contigs.fa.gz" | sed '2s/^..../ACGT/' | gzip >study/contigs.fa.gz
    backdate study/contigs.fa.gz
    watched "$1" "${settings[@]}"
    [[ $(commands_run) == *kmerize* && $(commands_run) != *reads* ]]
    plain study/samples.tsv study/reads.model
    same_as_plain

    echo >>copy/bin/diadem-seeds
    watched "$1" "${settings[@]}"
    [[ $(grep -c '^kmerize' steps.last) == 3 && $(commands_run) == *reads* ]]
}

# GTDB's download with two tables of names, of which one then changes; and a Kraken2 library, whose genomes share a file.
# Nextflow's job gets copies, and the originals are out of reach while it runs.
trains_on_a_download() {
    mkdir download
    (cd download && python3 -B "$ROOT/tests/download_world.py")
    printf 'sample,fastq_1\ns1,download/reads_1.fq\n' >samples.csv
    local tables=(download/gtdb/{ar53,bac120}*) genomes=download/gtdb/gtdb_genomes_reps_r226
    local settings=(input=samples.csv skip_multiqc=true) real
    local gtdb=("${settings[@]}" "reference=$genomes" "taxonomy=${tables[0]},${tables[1]}")
    real=$(command -v diadem)
    watch_steps
    if [[ $1 == nextflow ]]; then
        echo "process.stageInMode = 'copy'" >copies.config
        # shellcheck disable=SC2034 # workflows.bash reads it
        ENGINE_OPTIONS=(-c copies.config)
        sed -i "\$i [ \"\$1\" != train ] || { mv '$PWD/download' '$PWD/away'; '$real' \"\$@\"; mv '$PWD/away' '$PWD/download'; exit; }" spy/diadem
    fi
    trained_as() {
        "$real" train -q -o - "$@" | cmp - results/model/reads.model
    }

    run -0 watched "$1" "${gtdb[@]}"
    [[ $output == *'not among the genomes: RS_GCF_000016525.1'* ]]
    trained_as --taxonomy "${tables[0]}" --taxonomy "${tables[1]}" "$genomes"
    gzip -dcf "${tables[1]}" | sed 's/s__Escherichia coli/s__Escherichia nova/' >renamed
    cp renamed "${tables[1]}"
    backdate "${tables[1]}"
    watched "$1" "${gtdb[@]}"
    grep -q '^Escherichia nova' results/cohort/reads.counts.tsv

    local library=download/kraken2/library/bacteria/library.fna
    watched "$1" "${settings[@]}" "reference=$library" taxonomy=download/taxdump
    trained_as --taxonomy download/taxdump "$library"
}

# same_results_as OUTDIR: the calls, pages, regions, colours and cleaned files are those in expected/, and there are no others.
same_results_as() {
    diff -r -x '*.classes' -x '*.profile.tsv' -x '*.krona' -x .snakemake_timestamp expected "$1/contigs"
}

# First through the chain, in chunks; then with pages, regions and names, for which a model is trained though there are no reads.
cleans_and_reports() {
    local study='my study (é) & co; 1' reference=$EXAMPLES/reads/reference.tsv
    local settings=("input=$study/samples.tsv" clean_bins=true organism=bacteria skip_multiqc=true)
    mkdir "$study" expected
    cp "$EXAMPLES"/contigs/{fungus.fa.gz,graph.gfa.gz} "$study"
    printf '%s\tbin.1\n' scaffold_{1,2,3} contaminant >"$study/bins.tsv"
    printf 'contigName\ttotalAvgDepth\nscaffold_1\t31.5\n' >"$study/depth.txt"
    printf '%s\n' sample,contigs,bins,contig_depths,organism_class f,fungus.fa.gz,bins.tsv,depth.txt,Eukarya g,graph.gfa.gz,,, \
        >"$study/samples.tsv"
    diadem train -q -o reads.model "$reference"

    # expect MODEL OPTION...: the plain commands' files; with a model, also those of the second run.
    expect() {
        local sample contigs organism own regions
        rm -rf expected/*
        for sample in f g; do
            regions=(${1:+--regions "expected/$sample.regions.bed"})
            contigs=$study/graph.gfa.gz organism=bacteria own=(--bandage expected/g.bandage.csv)
            [[ $sample == g ]] || contigs=$study/fungus.fa.gz organism=eukarya \
                own=(--bins "$study/bins.tsv" --bin-calls expected/f.bins.tsv ${1:+--depth "$study/depth.txt"})
            diadem contigs -q ${1:+--read-model "$1"} "${regions[@]}" "${own[@]}" ${1:+--report "expected/$sample.report.html"} \
                -o expected/$sample.calls.tsv "$contigs"
            local split=(diadem split -q --calls "expected/$sample.calls.tsv" "${regions[@]}" "${@:2}" "$contigs")
            "${split[@]}" --organism $organism --removed expected/$sample.removed.fa.gz -o expected/$sample.clean.fa.gz
            [[ $sample == g ]] || "${split[@]}" "${own[@]:0:4}" --gzip -o expected/f.sorted_bins
        done
    }

    watch_steps
    watched "$1" "${settings[@]}" chunk_size=30K
    [[ $(commands_run) == *merge*"workflow gather"* ]]
    expect ''
    same_results_as results
    grep -q '^2	bacteria	.*	yes$' results/contigs/g.calls.tsv

    watched "$1" "${settings[@]}" "reference=$reference" report=true name_contigs=true clean_regions=cut clean_remove=short,unknown
    expect reads.model --cut --remove short --remove unknown
    same_results_as results
    grep -q 'Vibrio cholerae' results/contigs/f.regions.bed
    zgrep -q '^>scaffold_1:' results/contigs/f.sorted_bins/removed/bin.1.fa.gz
}
