# Shared by the tests of the contig tools.
# shellcheck disable=SC2034 # the test files use these
EXAMPLE=$ROOT/examples/contigs/contigs.fa.gz
FUNGUS=$ROOT/examples/contigs/fungus.fa.gz
GRAPH=$ROOT/examples/contigs/graph.gfa.gz
TRUTH=$ROOT/examples/contigs/truth.tsv
TIARA=$ROOT/models/tiara
BUILT_IN=$ROOT/models/contigs
WHEEL=$DIADEM_DEPS/tiara-1.0.3-py3-none-any.whl

# close_to TOLERANCE A B: the tables have rows, the same text, and numbers that differ by at most TOLERANCE.
close_to() {
    [[ $(wc -l <"$2") -gt 1 && $(wc -l <"$2") -eq $(wc -l <"$3") ]] || return
    paste "$2" "$3" | awk -F'\t' -v tolerance="$1" '{
        for (i = 1; i <= NF / 2; i++) {
            a = $i; b = $(i + NF / 2)
            if (a ~ /^[0-9.e-]+$/ && b ~ /^[0-9.e-]+$/ ? a - b > tolerance || b - a > tolerance : a != b) {
                print "line " NR ", column " i ": " a " and " b; exit 1
            }
        }
    }'
}

# one_line_each: FASTA on standard input, as a header, a tab and the bases on each line.
one_line_each() {
    awk '/^>/ { printf "%s%s\t", (NR > 1 ? "\n" : ""), $0; next } { printf "%s", $0 } END { if (NR) print "" }'
}

# example_of CLASS...: the example's contigs of those true classes.
example_of() {
    zcat "$EXAMPLE" | awk -v classes=" $* " 'NR == FNR { wanted[">" $1] = index(classes, " " $2 " "); next }
        /^>/ { keep = wanted[$1] } keep' "$TRUTH" -
}

# bases_of CLASS: all the example's bases of that class, on one line.
bases_of() {
    example_of "$1" | grep -v '>' | tr -d '\n'
}

# run_stage STAGE MODEL [KMERIZE OPTIONS AND INPUT]: the table of one stage.
run_stage() {
    diadem kmerize -q --stage "$1" --model "$2" "${@:3}" | diadem tfidf apply --model "$2" |
        diadem mlp predict --model "$2" ${EXACT:+--exact}
}

# run_chain MODEL CONTIGS [KMERIZE OPTIONS]: leaves stage1.tsv and stage2.tsv.
run_chain() {
    run_stage 1 "$1" "${@:2}" >stage1.tsv
    diadem split --candidates stage1.tsv "$2" | run_stage 2 "$1" >stage2.tsv
}

# Tiara's packaged test files and its expected tables, in ./test_data.
unpack_tiara_tests() {
    python -c 'import pathlib, sys, zipfile
wheel = zipfile.ZipFile(sys.argv[1])
pathlib.Path("test_data").mkdir()
for name in wheel.namelist():
    if "/test_data/" in name:
        pathlib.Path("test_data", name.split("/")[-1]).write_bytes(wheel.read(name))' "$WHEEL"
}

hard_input() {
    python -B "$ROOT/tests/hard_input.py" "$@"
}

# final_classes: a table of calls on standard input, as id and final class.
final_classes() {
    awk -F'\t' 'NR > 1 { print $1 "\t" ($3 == "n/a" ? $2 : $3) }'
}

# at_least PERCENT CLASSES: so many of the ten or more contigs on standard input get a class that matches, each alone.
at_least() {
    diadem contigs --prior equal | final_classes | awk -v percent="$1" -v classes="^($2)$" '{ found += $2 ~ classes }
        END { print found + 0 " of " NR " are " classes; exit !(NR >= 10 && 100 * found >= percent * NR) }'
}

# columns_of NAME...: those columns of the table on standard input, without the header, and with spaces between them.
columns_of() {
    awk -F'\t' -v names="$*" 'BEGIN { count = split(names, name, " ") }
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; for (i = 1; i <= count; i++) if (!at[name[i]]) exit 1; next }
        { for (i = 1; i <= count; i++) printf "%s%s", $at[name[i]], (i < count ? " " : "\n") }'
}

# joined NAME CLASS:FROM-TO...: a FASTA record of those stretches of the example's classes.
joined() {
    local part
    echo ">$1"
    for part in "${@:2}"; do
        bases_of "${part%:*}" | cut -c"${part#*:}"
    done
}
