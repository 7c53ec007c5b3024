# Hand-made models and calls for the abundance tests: `load abundance`.

# make_model PATH: a read model that holds only the taxonomy on standard input, with commas for tabs.
make_model() {
    tr , '\t' | PYTHONPATH="$ROOT/models" python3 -B -c '
import pathlib, sys
from model_file import Tensor, write_model
text = sys.stdin.buffer.read()
write_model(pathlib.Path(sys.argv[1]), "reads", {}, {"taxonomy": Tensor.of("U8", (len(text),), text)})' "$1"
}

# The genomes are of 4, 2, 2 and 1 Mbp.
make_gut_model() {
    make_model "$1" <<EOF
Escherichia coli,d__Bacteria;f__Enterobacteriaceae;g__Escherichia;s__Escherichia coli,562,2,8000000,0
Escherichia albertii,d__Bacteria;f__Enterobacteriaceae;g__Escherichia;s__Escherichia albertii,0,1,2000000,0
Salmonella enterica,d__Bacteria;f__Enterobacteriaceae;g__Salmonella;s__Salmonella enterica,0,1,2000000,0
Bacillus subtilis,d__Bacteria;f__Bacillaceae;g__Bacillus;s__Bacillus subtilis,0,1,1000000,0
host,,0,1,3000000000,1
EOF
}

# calls SPEC...: a call table without places, as a network's is. Each is "COUNT,TAXON,RANK[,CONFIDENCE,GENUS_CONFIDENCE]".
calls() {
    printf '%s\n' "$@" | awk -F, -v OFS='\t' '
        BEGIN { print "read_id", "taxon", "rank", "confidence", "genus_confidence", "family_confidence", "domain_confidence", "seed" }
        { for (i = 0; i < $1 + 0; i++)
              print "r" n++, $2, $3, ($4 ? $4 : "0.9900"), ($5 ? $5 : "0.9900"), "0.9900", "0.9900", "" }'
}

mixed_calls() {
    calls "300,Escherichia coli,species" "100,Escherichia albertii,species" "100,Escherichia,genus" \
        "200,Salmonella,genus" "100,Bacillus subtilis,species" "50,host,host" "150,unclassified,unclassified"
}

# cell FILE ROW COLUMN: the cell of a TSV file, by its row's first cell and its column's heading.
cell() {
    awk -F'\t' -v row="$2" -v column="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == column) at = i }
        NR > 1 && at && $1 == row { print $at }' "$1"
}

# as_saved: a TSV file on standard input, as a spreadsheet in a German locale would save it under a title.
as_saved() {
    printf '\xef\xbb\xbfMy study\r\n\r\n'
    sed -E 's/([0-9])\.([0-9])/\1,\2/g; s/\t/";"/g; s/.*/"&"\r/'
    printf ';;\r\n'
}

# near VALUE EXPECTED TOLERANCE
near() {
    awk -v a="$1" -v b="$2" -v most="$3" 'BEGIN { print a, "for", b; exit !(a ~ /^[0-9]/ && a - b <= most && b - a <= most) }'
}

# lineages MODEL: a line for each label, with its lineage.
lineages() {
    python -c 'import sys, safetensors; print(safetensors.safe_open(sys.argv[1], "np").get_tensor("taxonomy").tobytes().decode(), end="")' "$1" |
        cut -f 1,2
}
