#!/usr/bin/env bats
# diadem workflow, without an engine.
load common

READS=$ROOT/examples/reads
CONTIGS=$ROOT/examples/contigs/contigs.fa.gz

setup_file() {
    export MODEL=$BATS_FILE_TMPDIR/reads.model
    diadem train -q -o "$MODEL" "$READS/reference.tsv"
}

# from_json EXPRESSION: prints a Python expression of `j`, the JSON on standard input.
from_json() {
    python3 -c "import json, sys; j = json.load(sys.stdin); print($1)"
}

# refused TEXT SHEET OPTION...: the sheet, in printf's notation, is refused with that text.
refused() {
    touch a.fa a_1.fq a_2.fq b_1.fq
    printf '%b\n' "$2" >sheet.csv
    fails_with 1 "$1" diadem workflow plan --model "$MODEL" "${@:3}" -o plan.json sheet.csv
    nothing_written plan.json
}

@test "a sheet as a spreadsheet saves it gives the clean one's plan, with paths from the sheet's folder" {
    mkdir -p study/bins data
    head -c 2500 /dev/zero >'data/my contigs.fa'
    touch study/{r1,r2}.fq study/bins/{b,a}.fa study/bins/notes.txt
    printf 'sample\tcontigs\tbins\tfastq_1\tfastq_2\n007\t../data/my contigs.fa\tbins\t\t\nNA\t\t\tr1.fq\tr2.fq\n' >study/s
    diadem workflow plan --model "$MODEL" --chunk-size 1K study/s >clean.json
    [[ $(from_json '[(s["id"], s["contig_chunks"], sum(len(r["files"]) for r in s["runs"])) for s in j["samples"]]' <clean.json) == \
        "[('007', 3, 0), ('NA', 1, 2)]" ]]
    local here
    here=$(pwd -P)
    [[ $(from_json '*j["samples"][0]["contigs"], *j["samples"][0]["bin_fastas"]' <clean.json) == \
        "$here/data/my contigs.fa $here/study/bins/a.fa $here/study/bins/b.fa" ]]
    printf '\xef\xbb\xbfMy study\r\n\r\nR2;"Sample ID";Reads;Contigs;R1;BINS\r\n%s\r\n;;;\r\n%s' \
        'NA; 007 ;5;"../data/my contigs.fa";-;bins' 'r2.fq;NA;7;n/a;r1.fq' >study/s
    diadem workflow plan --model "$MODEL" --chunk-size 1K study/s | cmp - clean.json
}

@test "mistakes in a sheet are refused by line and name" {
    refused 'lists no samples' 'sample,contigs'
    refused 'sample' 'name,contigs\na,a.fa'
    refused 'line 2: the sample has no name' 'sample,contigs\n,a.fa'
    refused 'line 3: the samples "A" and "a" differ only in letter case' 'sample,contigs\na,a.fa\nA,a.fa'
    refused 'lost.fa: No such file' 'sample,contigs\na,lost.fa'
    refused 'is not a file' 'sample,contigs\na,.'
    refused 'download the file first' 'sample,contigs\na,s3://bucket/a.fa'
    refused 'neither contigs nor fastq_1' 'sample,contigs\na,'
    refused 'fastq_2 but no fastq_1' 'sample,fastq_1,fastq_2\na,,a_2.fq'
    refused 'bins but no contigs' 'sample,fastq_1,bins\na,a_1.fq,a.fa'
    refused 'a_1.fq: these reads are listed twice' 'sample,fastq_1,fastq_2\na,a_1.fq,a_2.fq\nb,b_1.fq,./a_1.fq'
    refused '"a_2.fq" is in the column "fastq_two"' 'sample,fastq_1,fastq_two\na,a_1.fq,a_2.fq'
    refused '"." is in the column "bin"' 'sample,contigs,bin\na,a.fa,.'
    refused '"instrument_plaform"' 'sample,fastq_1,instrument_plaform\na,a_1.fq,ONT'
    refused '"bnis"' 'sample,contigs,bnis\na,a.fa,x'
    printf 'sample,contigs,fast,beads,bin\na,a.fa,yes,glass,7\n' >metadata.csv
    diadem workflow plan metadata.csv
    refused '"a.fa" is in the column "assembly"' 'sample,fastq_1,assembly\na,a_1.fq,a.fa'
}

# runs_of EXPRESSION PLAN_OPTION...: that expression of each run `r` in the plan of sheet.csv.
runs_of() {
    diadem workflow plan --model "$MODEL" "${@:2}" sheet.csv | from_json "*($1 for s in j['samples'] for r in s['runs'])"
}

@test "a sample's rows are its runs, and its metadata may differ where it is not used" {
    touch a.fa {a,b}_{1,2}.fq c.fq reads.fa
    printf '%s\n' sample,run_accession,instrument_platform,fastq_1,fastq_2,fasta,contigs,group,day \
        1,X,ILLUMINA,a_1.fq,a_2.fq,,,ill,1 '2,not used,,c.fq,,,,well,1' 1,Y,ILLUMINA,b_1.fq,,,a.fa,ill,2 \
        1,,,,,reads.fa,./a.fa,ill,3 >sheet.csv
    [[ $(runs_of 'r["id"] + ":" + str(len(r["files"]))' --class-column group) == '1+X:2 1+Y:1 1+3:1 2:1' ]]
    fails_with 1 'the sample "1" has a second row, with another day' \
        diadem workflow plan --model "$MODEL" --class-column day sheet.csv
    printf 'sample,fastq_1,contigs,fasta\na,a_1.fq,a.fa,reads.fa\na,b_1.fq,,\n' >sheet.csv
    [[ $(runs_of 'r["id"]' 2>note) == 'a+1 a+2' && $(<note) == *'the 2 rows of "a" are merged'* ]]

    refused 'has two runs named "x"' 'sample,run_accession,fastq_1\na,X,a_1.fq\na,x,b_1.fq'
    refused 'rename the run "../y"' 'sample,run_accession,fastq_1\na,X,a_1.fq\na,../y,b_1.fq'
    refused 'line 3: the sample "a" has other contigs' 'sample,contigs\na,a.fa\na,reads.fa'
    refused 'fastq_1 and fasta in one row' 'sample,run_accession,fastq_1,fasta\na,X,a_1.fq,a.fa'
    refused '"a.fa" is in the column "fasta"' 'sample,fasta\na,a.fa'
}

@test "a folder's pieces are one run, in the order of their numbers, and its other entries are named" {
    mkdir -p pass/barcode01/old
    touch pass/barcode01/{p_{0..299}.fastq.gz,p_300.BAM,p_300.BAM.bai,p_301.fastq.gz.tmp}
    printf 'sample,fastq_1\na,pass/barcode01/\n' >sheet.csv
    [[ $(runs_of '(r["in_pieces"], len(r["files"]), r["files"][10].rpartition("/")[2])' 2>note) == \
        "(True, 301, 'p_10.fastq.gz')" ]]
    [[ $(<note) == *': old/, p_300.BAM.bai, p_301.fastq.gz.tmp' ]]
    refused 'no files of reads, only barcode01/' 'sample,fastq_1\na,pass'
    refused 'a folder has no fastq_2' 'sample,fastq_1,fastq_2\na,pass/barcode01,a_2.fq'
    refused 'listed twice' 'sample,fastq_1\na,pass/barcode01\nb,pass/barcode01/p_7.fastq.gz'
}

@test "only short reads with qualities are trimmed, by the platform and by the reads themselves" {
    cp "$READS"/samples/case?_R1.fq.gz .
    printf '@a\nAC\n+\nII\n@b\n%s\n+\n%0601d\n' "$(printf '%0601d' 0 | tr 0 A)" 0 | tee long.fq >mislabelled.fq
    printf '@0a1b2c3d-0000-4000-8000-0123456789ab runid=1\nAC\n+\nII\n' >amplicon.fq
    printf '>a\nAC\n' >reads.fa
    samtools import -0 case4_R1.fq.gz -o short.bam
    printf '%s\n' sample,fastq_1,instrument_platform short,case1_R1.fq.gz,ILLUMINA ont,case2_R1.fq.gz,OXFORD_NANOPORE \
        pacbio,case3_R1.fq.gz,PACBIO_SMRT unnamed,case4_R1.fq.gz, long,long.fq, mislabelled,mislabelled.fq,ILLUMINA \
        amplicon,amplicon.fq, fasta,reads.fa,ILLUMINA bam,short.bam,NovaSeq >sheet.csv
    [[ $(runs_of 'r["id"] * r["trim"]' --trim 2>note | xargs) == 'short unnamed bam' ]]
    [[ $(grep -c 'are long reads' note) == 5 && $(<note) == *'"fasta" are not trimmed, since they have no qualities'* ]]
    [[ -z $(runs_of 'r["id"] * r["trim"]' | xargs) ]]
}

@test "the programs that the settings need are looked for, and no others" {
    touch a.fq b.fq
    mkdir programs programs/fastp
    printf 'sample,fastq_1,group,platform\na,a.fq,x,ONT\nb,b.fq,y,ONT\n' >sheet.csv
    local plan=(env "PATH=$PWD/programs" "$(command -v diadem)" workflow plan -o plan.json --model "$MODEL" sheet.csv)
    fails_with 1 'not on PATH: ktImportText (Krona, for the charts), multiqc (unless skip_multiqc is set);' "${plan[@]}"
    nothing_written plan.json
    "${plan[@]}" --skip-program-check
    install /dev/null programs/ktImportText
    "${plan[@]}" --skip-multiqc --trim
    sed -i 's/y,ONT/y,ILLUMINA/' sheet.csv
    fails_with 1 'not on PATH: fastp (for trim);' "${plan[@]}" --skip-multiqc --trim
    fails_with 1 'not on PATH: lefse_format_input.py' "${plan[@]}" --skip-multiqc --class-column group
}

@test "the build follows the bytes of the programs, and for contigs those of the built-in model too" {
    printf 'sample,contigs\na,%s\n' "$CONTIGS" >sheet.csv
    mkdir models libexec
    cp -r "$(dirname "$(command -v diadem)")" bin
    cp -r "$ROOT/models/contigs" models
    builds() {
        "$1" workflow plan sheet.csv | from_json 'j["build"], j["contig_build"]'
    }
    local before after program
    before=$(builds diadem)
    [[ $(builds bin/diadem) == "$before" ]]
    echo >>models/contigs/stage2.k6.safetensors
    after=$(builds bin/diadem)
    [[ ${after% *} == "${before% *}" && ${after#* } != "${before#* }" ]]
    for program in bin/diadem-merge libexec/diadem-merge; do
        echo x >>$program
        before=$after after=$(builds bin/diadem)
        [[ ${after% *} != "${before% *}" && ${after#* } != "${before#* }" ]]
    done
}

@test "names and paths that an engine would act on are refused" {
    local name
    # shellcheck disable=SC2016
    for name in 'a b' 'a$b' "a'b" ../a -a =a 'é' "$(printf '%0101d' 0)"; do
        refused "rename the sample \"$name\"" "sample,contigs\n$name,a.fa"
    done
    # shellcheck disable=SC2016
    for name in 'a$b' "a'b" 'a"b' 'a`b' 'a*' 'a{b}'; do
        touch "$name.fa"
        refused "$name.fa\" holds the character" "sample,contigs\na,$name.fa"
        refused "$name\" holds the character" 'sample,contigs\na,a.fa' --outdir "$name"
    done
}

@test "the plan tells graphs, and checks what is to be cleaned" {
    printf 'sample,contigs,organism_class,organism\na,%s,Plastid,soil\nb,%s,,soil\n' "$CONTIGS" "$ROOT/examples/contigs/graph.gfa.gz" >sheet.csv
    local plan=(diadem workflow plan --skip-program-check sheet.csv)
    [[ $("${plan[@]}" --organism EUKARYA --clean-regions mask --clean-remove 'short, Unknown' --clean-confidence 0.95 |
        from_json '*(s[key] for s in j["samples"] for key in ("is_graph", "organism")), j["clean_options"]') == \
        'False plastid True eukarya --mask --remove short --remove unknown --confidence 0.95' ]]
    fails_with 2 clean-keep "${plan[@]}" --clean-keep 'virus;id'
    fails_with 2 'both to keep and to remove' "${plan[@]}" --clean-keep plastid --clean-remove organelle
    fails_with 2 'naming contigs needs a model' "${plan[@]}" --name-contigs
    fails_with 1 'no sample has any' "${plan[@]}" --clean-bins
    sed -i s/Plastid/algae/ sheet.csv
    fails_with 1 'line 2: the organism_class "algae" is no class' "${plan[@]}"
    sed -i s/algae// sheet.csv
    fails_with 1 'nothing to clean' "${plan[@]}" --clean-regions cut
}

@test "settings are checked with the sheet" {
    local two='sample,fastq_1,group\na,a_1.fq,ill\nb,b_1.fq'
    refused '"b" has no group' "$two," --class-column group
    refused 'LEfSe needs two classes' "$two,ill" --class-column group
    refused 'diet' "$two,well" --class-column diet
    refused 'no sample has any' 'sample,contigs,group\na,a.fa,x' --class-column group
    refused 'is no contig model' "$two" --contig-model .
    refused 'a.fa' "$two" --model a.fa
    fails_with 1 'need a model or a reference' diadem workflow plan sheet.csv
    fails_with 2 'not both' diadem workflow plan --model "$MODEL" --reference x sheet.csv
    fails_with 2 'needs a reference' diadem workflow plan --model "$MODEL" --host x sheet.csv
    fails_with 2 'so it needs one' diadem workflow plan --model "$MODEL" --taxonomy x sheet.csv
    fails_with 2 'a part size is for training' diadem workflow plan --model "$MODEL" --part-size 1G sheet.csv
    fails_with 2 '--cutoff' diadem workflow plan --cutoff 65 sheet.csv
    [[ $(diadem workflow plan --reference "$READS/reference.tsv" sheet.csv | from_json 'len(j["reference_files"])') == 5 ]]
}

@test "the read method and the network's settings are checked" {
    printf 'sample,fastq_1\na,%s\n' "$READS/samples/case1_R1.fq.gz" >sheet.csv
    local plan=(diadem workflow plan sheet.csv) reference=(--reference "$READS/reference.tsv")
    local network=("${plan[@]}" "${reference[@]}" --read-method lstmattn)
    [[ $("${plan[@]}" "${reference[@]}" | from_json 'j["read_method"]') == seeds ]]
    [[ $("${network[@]}" --network-preset paper --network-steps 9 | from_json 'j["read_method"]') == lstmattn ]]
    fails_with 2 'one of seeds, lstmattn, not "lstm"' "${plan[@]}" "${reference[@]}" --read-method lstm
    fails_with 2 'one of compact, paper, not "big"' "${network[@]}" --network-preset big
    fails_with 2 '--network-steps takes a number from 1' "${network[@]}" --network-steps 0
    fails_with 2 'one of cpu, cuda, not "gpu"' "${network[@]}" --device gpu
    fails_with 1 'cuda is for a network' "${plan[@]}" --model "$MODEL" --device cuda
    fails_with 2 'with the label host' "${network[@]}" --host "$READS/host.fa.gz"
    fails_with 2 'are for training' "${plan[@]}" "${reference[@]}" --network-steps 9
    fails_with 2 'are for training' "${plan[@]}" --model "$MODEL" --read-method lstmattn --network-preset paper
    fails_with 1 'read method is seeds, not lstmattn' "${plan[@]}" --model "$MODEL" --read-method lstmattn
    mkdir one
    cp "$READS/genomes/Vibrio_cholerae.fa.gz" one
    fails_with 1 'has one label' "${plan[@]}" --reference one --read-method lstmattn
    "${plan[@]}" --reference one
}

@test "reads get smaller chunks for a network, whether it is trained or given, unless a size is set" {
    truncate -s 3G a.fa a.fq
    printf 'sample,contigs,fastq_1\na,a.fa,a.fq\n' >sheet.csv
    diadem lstmattn train -q --steps 1 -o network.model "$READS/reference.tsv"
    chunks() {
        diadem workflow plan "$@" sheet.csv | from_json 'j["samples"][0]["contig_chunks"], j["samples"][0]["runs"][0]["chunks"]'
    }
    [[ $(chunks --model "$MODEL") == '1 1' ]]
    [[ $(chunks --model network.model) == '1 3' ]]
    [[ $(chunks --reference "$READS/reference.tsv" --read-method lstmattn) == '1 3' ]]
    [[ $(chunks --model network.model --device cuda) == '1 1' ]]
    [[ $(chunks --model network.model --read-method lstmattn --chunk-size 2G) == '2 2' ]]
    fails_with 1 'read method is lstmattn, not seeds' diadem workflow plan --model network.model --read-method seeds sheet.csv
}

@test "contigs scattered and gathered give the whole file's table, also with more chunks than contigs" {
    diadem contigs -q -o whole.tsv "$CONTIGS"
    for count in 1 5; do
        diadem workflow scatter -n $count -o $count "$CONTIGS"
        for chunk in "$count"/*.gz; do diadem contigs -q -o "$chunk.tsv" "$chunk"; done
        diadem workflow gather "$count"/*.tsv | cmp - whole.tsv
    done
    printf '>a\nAC\n>b\nGT\n' | diadem workflow scatter -n 3 -o few -
    for chunk in few/*.gz; do diadem contigs -q -o "$chunk.tsv" "$chunk"; done
    [[ $(diadem workflow gather few/*.tsv | cut -f1 | paste -sd,) == sequence_id,a,b ]]
}

@test "mates stay together, in two files or interleaved with single reads, over many batches and threads" {
    for mate in 1 2; do
        for _ in {1..50}; do cat "$READS/samples/case1_R$mate.fq.gz"; done >$mate.fq.gz
    done
    paste -d'\n' <(zcat 1.fq.gz | paste - - - -) <(zcat 2.fq.gz | paste - - - -) | awk 'NR % 7' | tr '\t' '\n' >mixed.fq
    local input
    for input in "1.fq.gz 2.fq.gz" mixed.fq; do
        read -ra files <<<"$input"
        rm -rf chunks
        diadem workflow scatter --reads -t 3 -n 3 -o chunks "${files[@]}"
        for chunk in 001 002 003; do diadem reads -q --model "$MODEL" -o $chunk.tsv.gz chunks/"$chunk"_*; done
        diadem workflow gather 00?.tsv.gz | cmp - <(diadem reads -q --model "$MODEL" "${files[@]}")
    done
}

@test "scatter leaves nothing of bad reads, and gather notices the wrong tables" {
    head -c 20000 "$READS/samples/case1_R1.fq.gz" >cut.fq.gz
    fails_with 1 cut.fq.gz diadem workflow scatter --reads -n 2 -o chunks cut.fq.gz
    nothing_written chunks/001_1.gz
    printf '>a\nAC\n>b\nAC\n>a\nAC\n' >again.fa
    fails_with 1 'share the name "a"' diadem workflow scatter --reads -n 2 -o chunks again.fa
    printf 'id\n1\n' >one
    printf 'id\n1\n2\n' >two
    printf 'name\n1\n' >other
    fails_with 1 'one: has too few rows' diadem workflow gather -o out one two
    fails_with 1 'other: has other columns' diadem workflow gather -o out one other
    fails_with 1 'is empty' diadem workflow gather -o out one /dev/null
    nothing_written out
}

@test "a run's pieces are dealt as one file is, unless two hold the same reads" {
    zcat "$READS/samples/case1_R1.fq.gz" | tee whole.fq | split -l 400 -d - piece
    samtools import -0 piece01 -o piece01.bam
    diadem workflow scatter --pieces -n 3 -o pieces piece00 /dev/null piece01.bam piece02 piece03
    diadem workflow scatter --reads -n 3 -o whole whole.fq
    for chunk in 001 002 003; do
        cmp <(zcat pieces/${chunk}_1.gz | awk 'NR % 2 == 0') <(zcat whole/${chunk}_1.gz | awk 'NR % 2 == 0')
    done
    fails_with 1 'as piece01 does' diadem workflow scatter --pieces -n 1 -o twice piece00 piece01 piece01.bam
    fails_with 1 'mates go under fastq_1 and fastq_2' diadem workflow scatter --pieces -n 1 -o twice "$READS"/samples/case1_*
    nothing_written twice/001_1.gz
}

@test "the tables of runs are put one after another" {
    printf 'id\n1\n2\n' >first
    printf 'id\n' >empty
    printf 'id\n3\n4\n5\n' >last
    [[ $(diadem workflow gather --runs first empty last | xargs) == 'id 1 2 3 4 5' ]]
}

@test "fastp stops at a wrapped record, which verify catches and scatter mends" {
    cp "$READS"/samples/case1_R?.fq.gz .
    [[ $(diadem workflow verify case1_R?.fq.gz) == 640 ]]
    zcat case1_R2.fq.gz | sed -n 1,400p >short.fq
    fails_with 1 'short.fq: ends after 100 reads' diadem workflow verify case1_R1.fq.gz short.fq
    zcat case1_R1.fq.gz | awk 'NR % 2 == 0 && NR > 400 { $0 = substr($0, 1, 60) "\n" substr($0, 61) } 1' >wrapped.fq
    fastp -i wrapped.fq -j report.json -h /dev/null --dont_eval_duplication
    fails_with 1 'fastp saw 100 of the 320 reads' diadem workflow verify --fastp report.json wrapped.fq
    diadem workflow scatter --reads -n 1 -o plain wrapped.fq
    fastp -i plain/001_1.gz -j report.json -h /dev/null --dont_eval_duplication
    diadem workflow verify --fastp report.json plain/001_1.gz
    fails_with 1 "is no report of fastp's" diadem workflow verify --fastp short.fq plain/001_1.gz
}

@test "the table of trimming warns of the runs that lost most of their reads, and a name stays text" {
    report() {
        printf '{"summary": {"before_filtering": {"total_reads": %d}, "after_filtering": {"total_reads": %d}}}' \
            "$2" "$3" >"$1.fastp.json"
    }
    report half 100 50
    report empty 0 0
    [[ $(diadem workflow trimmed ./*.json | from_json 'j["section_name"], j["data"]["half"]["kept"]') == 'Trimming 50.0' ]]
    report '<b>' 100 49
    [[ $(diadem workflow trimmed ./*.json | from_json 'j["section_name"], j["description"]') == \
        'Warning: '*'most of the reads of &#60;b&#62; (49 of 100 left).</strong>'* ]]
}

@test "the chart keeps ten taxa and sums the rest, and a name stays text" {
    { printf 'taxon\ts1\n<b>x\t99\n' && seq 20 -1 9 | sed 's/.*/t&\t&/' && printf 'host\t3\nunclassified\t4\n'; } >counts.tsv
    diadem workflow multiqc counts.tsv >chart.json
    [[ $(from_json '*list(j["data"]["s1"].items())[9:]' <chart.json) == \
        "('t12', 12) ('other taxa', 30) ('host', 3) ('unclassified', 4)" ]]
    [[ $(from_json 'list(j["categories"])[0]' <chart.json) == '&#60;b&#62;x' ]]
}
