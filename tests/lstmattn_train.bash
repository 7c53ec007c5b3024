# Shared by the tests that train a read network: `load lstmattn_train`.
# shellcheck disable=SC2034 # LSTM is for the tests

# Writes four random genomes of two genera, and reads of them named for `diadem evaluate`, to the folder $FILES.
make_genomes() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir genomes
    printf 'genome\tlabel\tlineage\n' >reference.tsv
    local seed=0
    for name in Alpha_one Alpha_two Beta_one Beta_two; do
        awk -v seed=$((++seed)) 'BEGIN {
            srand(seed); print ">contig"
            for (i = 0; i < 2000; i++) printf "%s", substr("ACGT", int(rand() * 4) + 1, 1)
            print "" }' >genomes/$name.fa
        printf 'genomes/%s.fa\t%s\td__Bacteria;g__%s;s__%s\n' $name "${name/_/ }" "${name%_*}" "${name/_/ }" >>reference.tsv
        tail -n 1 genomes/$name.fa | fold -w 100 | awk -v name=$name '{ print ">" name "|" NR "\n" $0 }' >>reads.fa
    done
    export FILES=$BATS_FILE_TMPDIR
}

SMALL=(-k 7 --embedding 8 --dense 16 --batch 40 --eval-reads 80)
LSTM=(--lstm 8 --attention 8 --rows 2)

train() {
    diadem lstmattn train "${SMALL[@]}" "$@" "$FILES/reference.tsv"
}

# learned MODEL RANK: at least 95% of the reads get the right taxon of that rank.
learned() {
    diadem lstmattn predict -q --model "$1" "$FILES/reads.fa" |
        diadem evaluate reads -q --model "$1" --rank "$2" --thresholds 0.5 - |
        awk '{ print } END { exit !(NR == 2 && $7 >= 0.95) }'
}

# kill_during PHASE ARGUMENTS...: the log is a pipe that is not emptied, so the run cannot end before it is killed.
kill_during() {
    local line pid
    mkfifo log.pipe
    diadem lstmattn train "${SMALL[@]}" "${@:2}" "$FILES/reference.tsv" 2>log.pipe 3>&- &
    pid=$!
    while read -r line; do
        [[ $line != *": $1 step 4 "* ]] || { kill -KILL $pid && break; }
    done <log.pipe
    wait $pid || [[ $? -eq 137 ]]
    rm log.pipe
}
