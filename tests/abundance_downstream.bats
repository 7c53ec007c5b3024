#!/usr/bin/env bats
# The real MultiQC, taxpasta, Krona and LEfSe read what diadem abundance writes.
load common
load abundance

setup_file() {
    export P=$BATS_FILE_TMPDIR
    cd "$P" || return
    make_gut_model gut.model
    mixed_calls >mixed.calls
    calls "40,Bacillus subtilis,species" >all.calls
    calls "30,unclassified,unclassified" >none.calls
    calls >empty.calls
    for sample in mixed all none empty; do
        diadem abundance profile --model gut.model --kraken $sample.kreport --krona $sample.krona -o $sample.tsv $sample.calls
    done
}

@test "MultiQC reads the Kraken-style reports" {
    multiqc --no-version-check --no-ai --no-report -m kraken "$P"/*.kreport
    python3 -c '
import json
saved = json.load(open("multiqc_data/multiqc_data.json"))["report_saved_raw_data"]["multiqc_kraken"]
found = {name.split(".")[0]: counts for name, counts in saved.items()}
assert sorted(found) == ["all", "mixed", "none"], found  # it passes over a sample without reads
assert found["mixed"]["G"] == {"Escherichia": 500, "Salmonella": 200, "Bacillus": 100}, found
assert found["all"]["S"] == {"Bacillus subtilis": 40} and found["none"]["U"] == {"unclassified": 30}, found'
}

@test "taxpasta merges the Kraken-style reports" {
    taxpasta merge -p kraken2 -o merged.tsv "$P"/*.kreport
    [[ $(cell merged.tsv 562 mixed) == 300 && $(cell merged.tsv 0 none) == 30 ]]
    [[ $(cell merged.tsv 0 all) == 0 && $(cell merged.tsv 0 empty) == 0 ]]
}

@test "Krona draws the samples, and a label stays text" {
    echo 'a"><script>alert(1)</script>,,0,0,0,0' | make_model odd.model
    calls '5,a"><script>alert(1)</script>,species' | diadem abundance profile --model odd.model --format krona >odd.krona
    ktImportText -o page.html "$P"/{mixed,all,none,empty}.krona odd.krona
    python3 -c '
import re
from xml.etree import ElementTree
page = open("page.html").read()
assert "<script>alert" not in page
chart = ElementTree.fromstring(re.search("<krona .*</krona>", page, re.S)[0])
reads = {node.get("name"): [int(v.text or 0) for v in node.find("magnitude")] for node in chart.iter("node")}
assert reads["all"] == [1000, 40, 30, 0, 5] and reads["Bacillus"] == [100, 40], reads'
}

# bats test_tags=unsanitized
@test "LEfSe finds the taxon that differs, beside samples with nothing classified" {
    printf 'sample,group,site\nnone,well,a\nempty,ill,b\nall,well,b\n' >samples.csv
    sites=(a b)
    for i in {1..16}; do
        for group in well ill; do
            [[ $group == ill ]] && raised=$((200 + i * i)) || raised=$((10 + i))
            calls "$raised,Salmonella enterica,species" "$((300 + i * 37 % 90)),Escherichia coli,species" \
                "$((100 + i * 53 % 70)),Bacillus subtilis,species" "$raised,host,host" |
                diadem abundance profile --model "$P/gut.model" -o "$group-$i.tsv"
            echo "$group-$i,$group,${sites[i % 2]}" >>samples.csv
        done
    done
    diadem abundance table --value reads ./*.tsv "$P"/{all,none,empty}.tsv >cohort
    for subclass in "" site; do
        diadem abundance lefse --metadata samples.csv --class group ${subclass:+--subclass "$subclass"} -o lefse.txt cohort
        [[ $subclass ]] && rows=(-s 2 -u 3) || rows=(-u 2)
        lefse_format_input.py lefse.txt lefse.in -c 1 "${rows[@]}" -o 1000000
        lefse_run.py -b 5 lefse.in lefse.res
        [[ $(awk '$1 == "Salmonella_enterica" { print $3 }' lefse.res) == ill && $(wc -l <lefse.res) == 3 ]]
    done
}

# bats test_tags=unsanitized
@test "a table with a hierarchy gets the scores that LEfSe gives it directly" {
    python3 -c '
import random
random.seed(1)
samples = [(f"s{i}", "ill" if i % 2 else "well") for i in range(24)]
rows = {"k__A|p__B|s__C": (10, 40), "k__A|p__B|s__D_1": (30, 30), "k__A|p__E|s__F": (60, 30)}
values = {name: [round(means[group == "ill"] + random.uniform(-8, 8), 3) for _, group in samples] for name, means in rows.items()}
for clade in "k__A|p__B", "k__A|p__E", "k__A":
    values[clade] = [round(sum(values[name][i] for name in rows if name.startswith(clade)), 3) for i in range(len(samples))]
body = "".join("\t".join(map(str, [name, *row])) + "\n" for name, row in values.items())
names, groups = ("\t".join(column) for column in zip(*samples))
open("mpa.tsv", "w").write(f"#mpa_vJan21\nclade_name\t{names}\n{body}")
open("direct.txt", "w").write(f"class\t{groups}\nsubject\t{names}\n{body}")
open("samples.csv", "w").write("sample,group\n" + "".join(f"{name},{group}\n" for name, group in samples))'
    diadem abundance lefse --metadata samples.csv --class group -o ours.txt mpa.tsv
    for name in direct ours; do
        PYTHONHASHSEED=1 lefse_format_input.py $name.txt $name.in -c 1 -u 2 -o 1000000
        PYTHONHASHSEED=1 lefse_run.py -b 5 $name.in $name.res
    done
    grep -qP '^k__A\.p__B\.s__C\t[\d.]+\till' ours.res
    cmp direct.res ours.res
}
