# A small run of every tool and subcommand, for the tests of what all must survive. A new one needs a row in TOOLS.
# shellcheck disable=SC2034 # the test files use these
load contigs
load lstmattn

# On each row: a file that the command writes, and the command. After `#` come the files that it reads without naming them.
TOOLS="\
out/r                         contigs --model contigs -o out/r contigs.fa # contigs/stage2.k4.safetensors
out/r                         contigs --model contigs --bins bins.tsv --bin-calls out/r --windows out/w -o out/c contigs.fa
out/plastid.fa.gz             contigs --model contigs --exact --split out --gzip -o out/c contigs.fa
out/r                         contigs --model contigs --regions out/b --report out/r --depth depth.tsv --read-model seeds.model -o out/c contigs.fa
out/r                         contigs --model contigs --bandage out/r -o out/c graph.gfa
out/r                         report --calls contigs.tsv --regions regions.bed --bin-calls bin_calls.tsv --depth depth.tsv -o out/r contigs.fa
out/r                         split --calls contigs.tsv --organism plastid --regions regions.bed --cut --removed out/gone -o out/r contigs.fa
out/r                         tiara --model contigs --k1 4 --k2 4 --tf all -o out/r -i contigs.fa
out/r                         kmerize --model contigs -o out/r contigs.fa
out/r.gz                      kmerize --text -o out/r.gz counts
out/r                         tfidf fit -o out/r counts
out/r                         tfidf apply --idf idf.safetensors -o out/r counts
out/r                         mlp predict --model contigs -o out/r weighted
out/stage2.k2.safetensors     mlp train --stage 2 -k 2 --hidden1 4 --hidden2 4 --epochs 1 --examples 50 --no-frames -o out plastid.fa mitochondrion.fa
out/r                         merge -o out/r stage1.tsv stage2.tsv
out/r                         split --candidates stage1.tsv -o out/r contigs.fa
out/plastid.fa                split --calls contigs.tsv -o out contigs.fa
out/r                         split --calls calls.tsv --model reads.model --remove host -o out/first -O out/r R1.fq R2.fq
out/r                         train -o out/r genomes # genomes/a.fa
out/r                         train -o out/r genomes # genomes/b.fa
out/r                         inspect --genomes -o out/r reference.tsv
out/r                         inspect --taxdump out -o out/r seeds.model
out/r                         add --model seeds.model --host plastid.fa -o out/r
out/r                         reads --model reads.model -o out/r R1.fq R2.fq
out/r                         seeds build -o out/r reference.tsv # genomes/a.fa
out/r                         seeds build --part 2 --part-size 1K -o out/r reference.tsv
out/r                         seeds join -o out/r 1.part 2.part
out/r                         seeds convert --model reads.model -o out/r
out/r                         seeds match --model seeds.model -o out/r R1.fq R2.fq
out/r                         seeds call --model seeds.model -o out/r evidence
out/r                         seeds fit --model seeds.model -o out/r
out/r                         seeds vote --model reads.model -o out/r R1.fq
out/r                         lstmattn train -k 3 --embedding 4 --lstm 4 --attention 4 --rows 2 --dense 4 --steps 1 --pretrain-steps 0 --batch 4 --eval-reads 4 -o out/r reference.tsv # genomes/a.fa
out/r                         lstmattn predict --model network.model --attention out/r -o out/c R1.fq
out/r                         abundance profile --model reads.model --kraken out/r -o out/p calls.tsv
out/r                         abundance profile --model reads.model --kraken-reads out/r -o out/p calls.tsv
out/r                         abundance profile -o out/r contigs.tsv
out/r                         abundance table -o out/r one.tsv two.tsv
out/r                         abundance lefse --metadata samples.tsv --class group -o out/r table.tsv
out/r                         evaluate contigs --truth truth.tsv --confusion out/r -o out/s contigs.tsv
out/r                         evaluate reads --model reads.model -o out/r calls.tsv
out/r                         evaluate profiles --truth table.tsv -o out/r one.tsv two.tsv
out/r                         workflow plan --trim --model reads.model -o out/r sheet.tsv
out/r                         workflow verify --fastp one.fastp.json -o out/r R1.fq R2.fq
out/r                         workflow trimmed -o out/r one.fastp.json
out/001_1.gz                  workflow scatter --reads -n 2 -o out R1.fq R2.fq
out/r                         workflow gather -o out/r one.tsv two.tsv
out/r                         workflow multiqc -o out/r table.tsv
out/r                         workflow explained -o out/r one.tsv two.tsv"

IMPORTERS="\
out/r                         import deepmicrobes --vocab vocabulary.3 --labels labels.txt -o out/r k3 # k3/model.ckpt-7.index
out/stage1.k4.safetensors     import tiara -o out tiara.whl"

setup_file() {
    mkdir "$BATS_FILE_TMPDIR/inputs"
    cd "$BATS_FILE_TMPDIR/inputs" || return
    cp -r "$ROOT"/tests/data/released/{contigs,idf.safetensors,*.model} "$CHECKPOINTS/k3" .
    cp "$WHEEL" tiara.whl
    import_checkpoint 3
    example_of plastid >plastid.fa
    example_of mitochondrion >mitochondrion.fa
    cp plastid.fa contigs.fa
    grep -E 'class|plastid' "$TRUTH" | tee truth.tsv | sed 1d >bins.tsv
    diadem kmerize -q --model contigs contigs.fa | tee counts | diadem tfidf apply --model contigs >weighted
    run_chain contigs contigs.fa
    diadem merge -q stage1.tsv stage2.tsv --bins bins.tsv --bin-calls bin_calls.tsv >contigs.tsv
    awk 'NR == 2 { print $1 "\t100\t900\tbacteria\t990" }' truth.tsv >regions.bed
    awk 'NR == 1 { print "contigName\ttotalAvgDepth" } NR > 1 { print $1 "\t" NR }' truth.tsv >depth.tsv
    gzip -dc "$GRAPH" >graph.gfa

    mkdir genomes
    head -n 12 plastid.fa >genomes/a.fa
    head -n 12 mitochondrion.fa >genomes/b.fa
    printf 'genome\tlabel\ngenomes/a.fa\ta\ngenomes/b.fa\tb\n' >reference.tsv
    diadem seeds build -q -o seeds.model reference.tsv
    for mate in 1 2; do
        gzip -dc "$ROOT/examples/reads/samples/case1_R$mate.fq.gz" | sed -n 1,80p >R$mate.fq
        diadem seeds build -q --part $mate --part-size 1K -o $mate.part reference.tsv
    done
    diadem seeds match -q --model seeds.model R1.fq R2.fq >evidence
    diadem reads -q --model reads.model R1.fq R2.fq >calls.tsv
    diadem abundance profile -q --no-presence-test --model reads.model calls.tsv | tee one.tsv >two.tsv
    diadem abundance table -q one.tsv two.tsv >table.tsv
    printf 'sample\tgroup\none\ta\ntwo\tb\n' >samples.tsv
    echo '{"summary": {"before_filtering": {"total_reads": 40}, "after_filtering": {"total_reads": 30}}}' >one.fastp.json
    printf 'sample\tfastq_1\none\tR1.fq\n' >sheet.tsv
}

# preload NAME: builds tests/faults/NAME.c, and prints the library's path.
preload() {
    cc -shared -fPIC -D_GNU_SOURCE -o "$BATS_FILE_TMPDIR/$1.so" "$ROOT/tests/faults/$1.c" && echo "$BATS_FILE_TMPDIR/$1.so"
}

# for_each ROWS CHECK [ARGUMENT...]: calls CHECK in a copy of the inputs for each row, with $result, $words (the command)
# and $unnamed set. Every failing row is reported.
for_each() {
    local row failed=0
    [[ -e contigs.fa ]] || cp -r "$BATS_FILE_TMPDIR/inputs/." .
    while read -r -u 7 result row; do
        read -r -a words <<<"${row%%#*}"
        read -r -a unnamed <<<"$([[ $row != *#* ]] || echo "${row##*#}")"
        old_result
        "${@:2}" || { echo "FAILED with status $status: $row: $output" && failed=1; }
    done 7<<<"$1"
    return $failed
}

# old_result: the folder of outputs holds only an earlier run's result.
old_result() {
    rm -rf out && mkdir out && echo old >"$result"
}

# attempt [COMMAND...]: runs the row's command under those words, and sets $status and $output. A hang gives status 124.
attempt() {
    local threads=(-t 2)
    [[ ${words[0]} != import ]] || threads=()
    status=0
    output=$(timeout 120 "$@" diadem "${words[@]}" "${threads[@]}" -q 2>&1) || status=$?
}

# unharmed [FIND TEST...]: the earlier result is whole, and nothing lies beside it but a checkpoint to resume from.
unharmed() {
    [[ $(<"$result") == old && $(find out -type f ! -name '*.checkpoint' "$@") == "$result" ]]
}
