#!/usr/bin/env bats
load common
load abundance

setup_file() {
    export P=$BATS_FILE_TMPDIR
    make_gut_model "$P/gut.model"
    mixed_calls | diadem abundance profile --model "$P/gut.model" -o "$P/a.profile.tsv"
    calls "7,Bacillus subtilis,species" | diadem abundance profile --model "$P/gut.model" --sample "b 2" -o "$P/x.tsv.gz"
    calls | diadem abundance profile --model "$P/gut.model" -o "$P/empty.tsv"
}

write_cohort() {
    tr , '\t' >table.tsv <<EOF
taxon,s-1,s.1,s3
E. coli,1.5,2,3
E_coli,4,5,6
E-coli,7,8,0
16S|x,0.000001,1,1
class,1,1,1
unclassified,9,9,9
Host,9,9,9
EOF
    tr , '\t' >samples.tsv <<EOF
age,sample,group,site
1,s3,Crohn's disease,gut
2,s-1,healthy,gut
3,other,,
4,s.1,healthy,oral
EOF
}

@test "table gives each taxon's share of the classified reads" {
    diadem abundance table --rank genus "$P"/{a.profile.tsv,x.tsv.gz,empty.tsv} | tr '\t' , | diff - <(
        cat <<EOF
taxon,a,b 2,empty
Bacillus,12.500000,100.000000,0
Escherichia,62.500000,0,0
Salmonella,25.000000,0,0
EOF
    )
}

@test "a table of reads accounts for every read" {
    diadem abundance table --value reads "$P/a.profile.tsv" >t.tsv
    [[ $(cell t.tsv "Escherichia coli" a) == 375 && $(cell t.tsv host a) == 50 && $(cell t.tsv unclassified a) == 350 ]]
    [[ $(awk -F'\t' '{ sum += $2 } END { print sum }' t.tsv) == 1000 ]]
}

@test "a table of all ranks is MetaPhlAn's: each rank sums to 100, and a skipped one is filled in" {
    diadem abundance table --rank all "$P/a.profile.tsv" >t.tsv
    local family='k__Bacteria|p__Bacteria_unclassified|c__Bacteria_unclassified|o__Bacteria_unclassified|f__Enterobacteriaceae'
    [[ $(cell t.tsv k__Bacteria a) == 100.000000 && $(cell t.tsv "$family|g__Escherichia" a) == 83.333333 ]]
    [[ $(cell t.tsv "$family|g__Escherichia|s__Escherichia_coli" a) == 62.500000 && $(head -c 10 t.tsv) == clade_name ]]
    [[ $(awk -F'\t' 'NR > 1 { sums[gsub(/\|/, "")] += $2 } END { for (rank in sums) printf "%.0f ", sums[rank] }' t.tsv) == \
        "100 100 100 100 100 100 100 " ]]
    diadem abundance table --rank genus --lineage "$P/a.profile.tsv" >t.tsv
    [[ $(cell t.tsv "$family|g__Escherichia" a) == 62.500000 && $(wc -l <t.tsv) == 4 ]]
    diadem abundance table --rank all --value reads "$P/a.profile.tsv" | diadem workflow multiqc >chart.json
    python3 -c 'import json; bar = json.load(open("chart.json"))["data"]["a"]; assert sum(bar.values()) == 1000 and bar["Escherichia_coli"] == 375, bar'
}

@test "table does not depend on threads, and names a sample by its folder if need be" {
    for i in {1..40}; do
        mkdir "s$i"
        cp "$P/a.profile.tsv" "s$i/profile.tsv"
    done
    as_saved <"$P/a.profile.tsv" >s7/profile.tsv
    diadem abundance table -t 1 s*/profile.tsv >one.tsv
    diadem abundance table -t 4 s*/profile.tsv | cmp - one.tsv
    [[ $(cell one.tsv "Escherichia coli" s7) == 62.500000 ]]
}

@test "table refuses what it cannot join" {
    fails_with 1 'two samples are named "a"' diadem abundance table -o out "$P/a.profile.tsv" "$P/a.profile.tsv"
    fails_with 1 "no profile has a phylum" diadem abundance table -o out --rank phylum "$P/a.profile.tsv"
    mixed_calls >c.tsv
    fails_with 1 "it holds read calls" diadem abundance table -o out c.tsv
    cp "$P/a.profile.tsv" =cmd.tsv
    fails_with 1 "begins with =" diadem abundance table -o out ./=cmd.tsv
    nothing_written out
}

@test "lefse writes safe, unique names and a map back" {
    write_cohort
    diadem abundance lefse --metadata samples.tsv --class group --subclass site -o out table.tsv
    tr '\t' , <out | diff - <(
        cat <<EOF
class,healthy,healthy,Crohn_s_disease
subclass,gut,oral,gut
subject,s_1,s_1_2,s3
E_coli_2,1.5,2,3
E_coli,4,5,6
E_coli_3,7,8,0
f_16S_x,1e-06,1,1
f_class,1,1,1
EOF
    )
    sed "s/healthy/HIV-/; s/Crohn's disease/HIV+/" samples.tsv >hiv.tsv
    diadem abundance lefse --metadata hiv.tsv --class group --subject age table.tsv >hiv.out
    head -n 2 hiv.out | cmp - <(printf 'class\tHIV_minus\tHIV_minus\tHIV_plus\nsubject\t2\t4\t1\n')
    sed "s/healthy/<50/; s/Crohn's disease/>=50/" samples.tsv >age.tsv
    [[ $(diadem abundance lefse --metadata age.tsv --class group table.tsv | sed -n 1p) == $'class\tunder_50\tunder_50\tfrom_50' ]]
    [[ $(cell out.names.tsv E_coli_3 name) == E-coli && $(cell out.names.tsv Crohn_s_disease name) == "Crohn's disease" ]]
}

@test "sheets as people save them give the same result" {
    write_cohort
    diadem abundance lefse --metadata samples.tsv --class group table.tsv >clean
    sed '1s/sample/Sample ID/; 1s/group/GROUP /' samples.tsv | as_saved >samples.csv
    { cat table.tsv && printf 'Total\t9\t9\t9\n'; } | as_saved >table.csv
    diadem abundance lefse --metadata samples.csv --class group table.csv | cmp - clean
    diadem abundance lefse --metadata <(tr '\t' , <samples.tsv) --class group <(gzip <table.tsv) | cmp - clean
}

@test "lefse names a sample without metadata or class" {
    write_cohort
    lefse_with() {
        sed "$1" samples.tsv >edited.tsv
        diadem abundance lefse --metadata edited.tsv --class group -o out "${2:-table.tsv}"
    }
    fails_with 1 'lacks the sample "s3"' lefse_with /s3/d
    fails_with 1 'the sample "s3" has no group' lefse_with "s/Crohn's disease/NA/"
    fails_with 1 '"s3" has a second row' lefse_with 's/other\t/s3\thealthy/'
    fails_with 1 "letter case" lefse_with "s/Crohn's disease/Healthy/"
    fails_with 1 "punctuation" lefse_with "s/Crohn's disease/healthy./"
    fails_with 1 "two classes or more" lefse_with "s/Crohn's disease/healthy/"
    fails_with 1 'no column "group"' lefse_with s/group/diagnosis/
    fails_with 1 'line 2: "" in column "s-1"' lefse_with "" <(sed s/1.5// table.tsv)
    fails_with 1 "one sample's profile" lefse_with "" "$P/a.profile.tsv"
    nothing_written out
}

@test "evaluate gives the L2 distance, and precision and recall at each cutoff" {
    printf 'taxon\tx\ty\nA_a\t6\t1\nB\t3\t0\nC\t1\t0\n' >truth.tsv
    printf 'taxon\ty\tx\nA a\t5\t50\nB\t0\t49.999\nD\t0\t0.001\nunclassified\t9\t80\n' >found.tsv
    # For x: the root of 0.1^2 + 0.19999^2 + 0.1^2 + 0.00001^2.
    diadem evaluate profiles --truth truth.tsv found.tsv | tr '\t' , | diff - <(
        cat <<EOF
sample,l2_distance,cutoff_percent,precision,recall,true_taxa,false_taxa,missed_taxa
y,0.000000,0.01,1.000000,1.000000,1,0,0
y,0.000000,0.0001,1.000000,1.000000,1,0,0
x,0.244941,0.01,1.000000,0.666667,2,0,1
x,0.244941,0.0001,0.666667,0.666667,2,1,1
EOF
    )
    fails_with 1 'no column for the sample "z"' diadem evaluate profiles --truth truth.tsv <(sed 1s/x$/z/ found.tsv)
}

@test "evaluate takes profiles at a rank, and a truth without a header" {
    printf 'Escherichia,5\nSalmonella,2\nBacillus,1\n' >truth.csv
    diadem evaluate profiles --truth truth.csv --rank genus --cutoffs 1 "$P"/{a.profile,empty}.tsv >scores.tsv
    [[ $(cell scores.tsv a l2_distance) == 0.000000 && $(cell scores.tsv a true_taxa) == 3 ]]
    [[ $(cell scores.tsv empty precision) == NA && $(cell scores.tsv empty missed_taxa) == 3 ]]
    fails_with 1 "is --rank right" diadem evaluate profiles --truth truth.csv "$P/a.profile.tsv"
}

@test "a table's only sample may be named like a number" {
    for sample in 101 E1 1e5; do
        diadem abundance table --value reads <(cat "$P/a.profile.tsv") | sed "1s/\t.*/\t$sample/" >one.tsv
        diadem workflow multiqc one.tsv >chart.json
        python3 -c 'import json, sys
bars = json.load(open("chart.json"))["data"]
assert list(bars) == [sys.argv[1]] and "taxon" not in bars[sys.argv[1]], bars' $sample
        [[ $(diadem evaluate profiles --truth one.tsv one.tsv | sed -n 2p | cut -f 1) == "$sample" ]]
    done
    printf 'Microbe,E1\nEscherichia,5\n' | diadem workflow multiqc | grep '"E1"'
}

@test "a mistyped heading of the samples' column is named" {
    printf 'taxon\ta\tb\nx\t1\t2\n' >table.tsv
    fails_with 1 'has no column "sample", but one named "Smaple"' \
        diadem abundance lefse --class group --metadata <(printf 'group,Smaple\nill,a\nwell,b\n') table.tsv
}
