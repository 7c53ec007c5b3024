#!/usr/bin/env bash
# seeds.sh FOLDER: writes small valid inputs for each fuzz target, and under files/ what the targets read beside them.
set -euo pipefail
examples=$PWD/examples
rm -rf "$1.partial"
mkdir -p "$1.partial"/{files/genomes,sequences,stream,evidence,model,tables}
pushd "$1.partial/files" >/dev/null

# in_ways TARGET FILE WAY...: the file after each of those first bytes, which tell the target how to read it.
in_ways() {
    for way in "${@:3}"; do
        { printf '%b' "\\0$(printf %o "$way")" && cat "$2"; } >"../$1/$way-${2##*/}"
    done
}

gzip -dc "$examples/contigs/contigs.fa.gz" | awk '/^>/ { n = 0 } n++ < 12' >all.fa
for class in bacteria archaea eukarya mitochondrion plastid; do
    awk -v class=$class 'NR == FNR { wanted[">" $1] = $2 == class; next } /^>/ { keep = wanted[$1] } keep' \
        "$examples/contigs/truth.tsv" all.fa >$class.fa
done
printf '>empty\n>poly\n%s\n>unknown\n%s\n' "$(printf 'A%.0s' {1..400})" "$(printf 'N%.0s' {1..60})" >contigs.fa
head -n 4 bacteria.fa plastid.fa -q >>contigs.fa
cp "$examples/reads/reference.tsv" "$examples/reads/samples.tsv" .
for genome in "$examples"/reads/genomes/*; do
    gzip -dc "$genome" | sed -n 1,5p | gzip >"genomes/${genome##*/}"
done
gzip -dc genomes/* | awk '!/^>/ && NR % 5 < 4 { print ">read" int(NR / 5) "/" (NR % 2 + 1) "\n" $0 }' >reads.fa

train_stage() {
    diadem mlp train -q -t 1 -k 2 --hidden1 4 --hidden2 3 --epochs 1 --examples 300 --fragment 500 --shortest 100 "$@" \
        bacteria.fa archaea.fa eukarya.fa mitochondrion.fa plastid.fa >/dev/null
}
train_network() {
    diadem lstmattn train -q -t 1 -k 2 --embedding 4 --steps 2 --pretrain-steps 0 --batch 8 --eval-reads 8 "$@" reference.tsv
}
train_stage --stage 1 --no-frames --stranded -o voter
train_stage --stage 1 --stranded --voter voter -o contigs
train_stage --stage 2 -o contigs
diadem seeds build -q -t 1 -o seeds.model reference.tsv
diadem seeds build -q -t 1 --part-size 3K -o parts.model reference.tsv
for part in 1 2; do
    diadem seeds match -q --part $part --model parts.model reads.fa | tee ../evidence/$part >$part.evidence
done
diadem seeds call -q --model parts.model ./*.evidence >/dev/null
train_network --pool --dense 0 --float-embedding -o pool.model
train_network --lstm 3 --attention 2 --rows 2 --dense 4 -o lstm.model
train_network --pool --dense 2 -k 17 --hashed-rows 16 --codon-gaps -o hashed.model
python - <<'PYTHON'
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
parts = ["pool.model", "seeds.model"]
metadata = {key: value for part in parts for key, value in safe_open(part, "np").metadata().items()}
save_file({name: tensor for part in parts for name, tensor in load_file(part).items()}, "both.model", metadata)
PYTHON
cp ./*.model contigs/* ../model
cp voter/* ../model/plain.safetensors

for stage in 1 2; do
    diadem kmerize -q --model contigs --stage $stage -m 1 contigs.fa | tee "../stream/counts$stage" |
        diadem tfidf apply --model contigs | tee "../stream/weighted$stage" | diadem mlp predict --model contigs >stage$stage.tsv
done
diadem kmerize -q -k 1 --fragment 400 contigs.fa >../stream/by-hand

gzip -dc "$examples/reads/samples/case1_R1.fq.gz" | sed -n 1,8p | cut -c 1-30 >reads.fq
{ cat reads.fq && printf '\f' && cat reads.fq; } >two.fq
printf '\xef\xbb\xbf>a b\r\nacgu RYN-\r\n\r\n>a/1\nAC\n>a/2\n@r.1.1\nAC\nGT\n+\nII\nII\n' >untidy.fa
{ gzip <untidy.fa && bgzip <reads.fq; } >members.gz
bgzip <reads.fq >blocks.gz
samtools import -1 reads.fq -2 reads.fq -O bam -o reads.bam
gzip -dc <reads.bam >unpacked.bam
for file in reads.fq two.fq untidy.fa members.gz blocks.gz reads.bam unpacked.bam; do
    in_ways sequences $file 0 1 42 3 4
done

diadem contigs -q --model contigs -m 100 contigs.fa >contigs.tsv
diadem reads -q --model seeds.model reads.fa >calls.tsv
diadem abundance profile -q --no-presence-test --model seeds.model calls.tsv >profile.tsv
diadem abundance profile -q contigs.tsv >summary.tsv
diadem abundance table -q profile.tsv >matrix.tsv
printf 'A title\n\n# note\n"contig";bin;n\r\n"a ""b""\nc";one;1,5\nempty;two;2e3\n' >typed.tsv
printf 'read_id,taxon,lineage\nread0,Vibrio mimicus,d__Bacteria;g__Vibrio\nread1,Escherichia_coli,\n' >truth.tsv
in_ways tables typed.tsv 0 1 2
in_ways tables contigs.tsv 3
in_ways tables stage1.tsv 4
in_ways tables calls.tsv 5
in_ways tables profile.tsv 6
in_ways tables summary.tsv 6
in_ways tables matrix.tsv 7
in_ways tables reference.tsv 8
in_ways tables samples.tsv 9
in_ways tables truth.tsv 10
diadem inspect -q --taxdump taxdump seeds.model >/dev/null
mkdir linked_library linked_nodes
cp taxdump/names.dmp linked_nodes
printf 'Vibrio_cholerae\tBacteria; Pseudomonadati; Pseudomonadota; Vibrionales; Vibrio.\n' >names.tsv
printf 'user_genome,genus,species,taxid,organism_name\nEscherichia_coli.fa,,,562,Escherichia coli K-12\n' >ranks.csv
printf '>kraken:taxid|562|NZ_ABCD01000001.1 Escherichia coli strain A, complete genome\nACGT\n>b|kraken:taxid|9606\nACGT\n' >library.fa
in_ways tables names.tsv 11
in_ways tables ranks.csv 11
in_ways tables library.fa 12
in_ways tables taxdump/nodes.dmp 13
printf 'bin\tclass_fst_stage\tclass_snd_stage\tlength\tcontigs\tvirus\nb\tvirus\tn/a\t9\t1\t1.0\n' >bin_calls.tsv
printf 'track x\na\t0\t9\tvirus\t900\t.\tname\na 20 30 plastid\n' >regions.bed
printf 'contigName\tcontigLen\ttotalAvgDepth\na\t5000\t2.5\n' >depth.tsv
printf 'H\tVN:Z:1.0\nS\t1\tACGT\tDP:f:2\nL\t1\t+\t2\t-\t0M\n# x\nS\t2\tGG\n' >graph.gfa
in_ways tables bin_calls.tsv 14
in_ways tables regions.bed 15
in_ways tables depth.tsv 16
in_ways sequences graph.gfa 0 1 42 3 4

popd >/dev/null
mv "$1.partial" "$1"
