#!/usr/bin/env bats
# References as they are distributed, and as people type them.
# shellcheck disable=SC2154 # bats sets stderr
load common
load downloads

# contents MODEL: what does not depend on the order of its genomes.
contents() {
    diadem inspect -q "$1" | sort
    diadem reads -q --model "$1" "$W"/reads_[12].fq | cut -f 1-3
}

# equals TABLE ARGUMENT...: training with the arguments gives the labels, taxids and calls of the table. Leaves `said`.
equals() {
    diadem train -q -o table.model "$W/$1.tsv"
    diadem train -o download.model "${@:2}" 2>said
    contents table.model >expected
    (($(grep -c $'^coli[12]|.*\tEscherichia coli\t' expected) >= 195))
    contents download.model | diff expected -
}

# lineage_of TEXT: as it is read.
lineage_of() {
    printf 'genome\tlabel\tlineage\n%s\tx\t%s\n' "$W/plain/coli1.fa" "$1" >one.tsv
    listed one.tsv | cut -f 2
}

@test "GTDB-Tk's results: by its summary, its folder, both folders together, or the summary beside the bins" {
    equals gtdbtk --taxonomy "$W/gtdbtk/out/gtdbtk.bac120.summary.tsv" "$W/gtdbtk/bins"
    grep -q 'used 7 genomes, with names from .*gtdbtk.bac120.summary.tsv' said
    grep -q 'named, but not among the genomes: gone$' said
    equals gtdbtk --taxonomy "$W/gtdbtk/out" "$W/gtdbtk/bins"
    equals gtdbtk "$W/gtdbtk"
    grep -q 'left out, as genes.*user_msa' said
    cp "$W"/gtdbtk/bins/* "$W/plain/host.fa" .
    cp "$W/gtdbtk/out/gtdbtk.bac120.summary.tsv" gtdbtk.summary.tsv
    equals gtdbtk gtdbtk.summary.tsv
    grep -q 'left out, as no table names it: ./host.fa' said
}

@test "GTDB's nested genomes and tables without a header" {
    equals gtdb --taxonomy "$W"/gtdb/ar53* --taxonomy "$W"/gtdb/bac120* "$W/gtdb/gtdb_genomes_reps_r226"
    grep -q 'not among the genomes: RS_GCF_000016525.1, RS_GCF_000006945.2' said
    equals gtdb "$W/gtdb"
}

@test "NCBI datasets: one copy of each assembly, and no genes" {
    equals ncbi --taxonomy "$W/taxdump" "$W/datasets"
    grep -q 'second copy.*GCA_000005845.2' said
    grep -q 'as genes.*cds_from_genomic.fna and 5 more' said
    equals ncbi --taxonomy "$W/taxdump/nodes.dmp" "$W/datasets/ncbi_dataset/data/assembly_data_report.jsonl"
}

@test "NCBI's names give genus and species without a taxdump" {
    diadem inspect --genomes "$W/datasets" 2>said | sed '1d; /^#/d' | cut -f 2-5 >found
    grep -q 'need a taxdump' said
    [[ $(grep -c $'^Escherichia coli\tg__Escherichia;s__Escherichia coli\t562\t' found) == 2 ]]
    [[ $(grep -c $'^GCA_90000000[12].1\t\t\t' found) == 2 ]]
}

@test "NCBI's assembly summary, with a stray quote, a merged taxid and one that the taxdump lacks" {
    equals ncbi --taxonomy "$W/assembly_summary_refseq.txt" --taxonomy "$W/taxdump" "$W/server"
    grep -q 'not among the genomes: GCF_000006945.2' said
}

@test "a MGnify catalogue" {
    equals mgnify "$W/mgnify"
    grep -q 'not among the genomes: MGYG000000077' said
    equals mgnify "$W/mgnify/genomes-all_metadata.tsv"
}

@test "a Kraken2 database's folder: its genomes are told apart, and its human is the host" {
    sed -e '1s/$/\ttaxid/' -e '/host/s/$/\t9606/' "$W/kraken2.tsv" | sed "2,\$s|^|$W/|" >"$W/with_host.tsv"
    equals with_host "$W/kraken2"
    grep -q 'without a taxid: c2$' said
    grep -q 'no part of.*subtilis.fa' said
    grep -q 'vectors.*UniVec_Core' said
    grep -q $'^Escherichia coli\tspecies\t562\t2\t42000\t' expected
}

@test "a library alone gives its taxa, and an index alone says what is missing" {
    mkdir alone index
    cp "$W/kraken2/library/bacteria/library.fna" alone/
    [[ $(listed alone | cut -f 1 | uniq | paste -sd,) == 'Escherichia coli,Escherichia albertii,taxid 1889774' ]]
    listed --taxonomy "$W/taxdump" alone/library.fna | grep -q $'^Escherichia albertii\td__Bacteria.*\t208962\t2;1224;'
    sed 's/$/\r/' alone/library.fna >index/library.fna
    cmp <(listed alone) <(listed index)
    gzip alone/library.fna
    fails_with 1 'gunzip it' diadem train -o m alone
    mv index/library.fna index/hash.k2d
    fails_with 1 'an index holds no sequences' diadem train -o m index
}

@test "any reference, listed as a table, trains the same model; in parts and as a network too" {
    diadem inspect -q --genomes -o listed.tsv "$W/kraken2"
    grep -q '^# left out.*UniVec_Core' listed.tsv
    diadem train -q -o listed.model listed.tsv
    cmp listed.model "$W/kraken2.model"
    diadem train -q --part-size 80K -o whole.model "$W/kraken2"
    for part in 1 2; do diadem seeds build -q --part $part --part-size 80K -o $part.part "$W/kraken2"; done
    diadem seeds join -q -o joined.model 1.part 2.part
    cmp joined.model whole.model
    diadem lstmattn train -q --rank genus -k 3 --embedding 4 --pool --dense 4 --steps 1 --pretrain-steps 0 --batch 4 \
        --eval-reads 4 --taxonomy "$W/taxdump" -o network.model "$W/datasets"
    diadem inspect network.model 2>said | grep -q $'^Escherichia\tgenus\t561\t3\t62000\t.*\t2;1224;1236;91347;543;561\t'
    grep -q 'a network' said
}

@test "add takes a download, and a file named like a label joins it" {
    mkdir more
    gzip <"$W/plain/coli2.fa" >more/Escherichia_coli.fa.gz
    sed "2,\$s|^|$W/|" "$W/ncbi.tsv" | head -n 2 >first.tsv
    diadem train -q -o first.model first.tsv
    diadem add --model first.model -o second.model more 2>said
    grep -q 'Escherichia_coli as Escherichia coli' said
    [[ $(diadem inspect -q second.model | sed 1d | cut -f 1-4) == $'Escherichia coli\tspecies\t562\t2' ]]
    diadem add -q --model second.model -o third.model "$W/mgnify"
    diadem inspect -q third.model | cut -f 1,3,4 >labels
    grep -qx $'Escherichia coli\t562\t4' labels
    grep -qxP 'Bacillus subtilis\t1\d{9}\t1' labels
}

@test "a genome without a name is used and named, and what is no genome's file is named" {
    cp -r "$W/gtdbtk/bins" .
    cp "$W/plain/host.fa" bins/extra.fsa_nt
    mkdir bins/old
    cp "$W/plain/host.fa" bins/old/assembly.fa
    touch bins/isolate.gbff
    diadem inspect --genomes --taxonomy "$W/gtdbtk/out" bins 2>said | grep -q $'extra.fsa_nt\textra\t\t'
    grep -q 'used without a lineage, as no table names it: bins/extra.fsa_nt' said
    grep -q 'left out, as no table names it: bins/old/assembly.fa' said
    grep -q 'passed over.*bins/isolate.gbff' said
    diadem train -o plain.model bins 2>said
    grep -q 'in a subfolder.*bins/old/assembly.fa' said
}

@test "names that fit no genome, or two, or disagree, are refused" {
    fails_with 1 'names none of the genomes' diadem train --taxonomy "$W"/gtdb/bac120* -o m "$W/gtdbtk/bins"
    mkdir -p samples/{a,b}
    cp "$W/plain/coli1.fa" samples/a/
    cp "$W/plain/coli1.fa" samples/b/
    fails_with 1 'need --taxonomy' diadem train -o m samples
    fails_with 1 'fits both samples/a/coli1.fa and samples/b/coli1.fa' diadem train --taxonomy "$W/gtdbtk/out" -o m samples
    printf 'bin,taxonomy\ncoli1,g__Escherichia\ncoli1.fa,g__Shigella\n' >names.csv
    fails_with 1 'line 3: says something else' diadem train --taxonomy names.csv -o m samples/a
    nothing_written m
}

@test "a wrong kind of reference says what to give" {
    touch ncbi_dataset.zip taxdump.tar.gz
    fails_with 1 'unpack it into a folder with unzip' diadem train -o m ncbi_dataset.zip
    fails_with 1 'with tar -xf' diadem train --taxonomy taxdump.tar.gz -o m "$W/datasets"
    fails_with 1 'give the folder of the genomes' diadem train -o m "$W/plain/coli1.fa"
    fails_with 1 "give the genomes' folder, and this with --taxonomy" diadem train -o m "$W/gtdbtk/out"
    cp "$W/assembly_summary_refseq.txt" .
    fails_with 1 'give their folder, and this with --taxonomy' diadem train -o m assembly_summary_refseq.txt
    fails_with 1 'neither a taxdump' diadem train --taxonomy "$W/plain" -o m "$W/datasets"
    cp -r "$W/taxdump" cut
    head -n 20 "$W/taxdump/names.dmp" >cut/names.dmp
    fails_with 1 'names.dmp: has no name for the taxid' diadem train --taxonomy cut -o m "$W/datasets"
}

@test "lineages under other headings, and in columns, are used; a mistyped heading is named" {
    for heading in classification linage GTDB_r226; do
        printf 'genome,label,%s\n%s,K-12,g__Escherichia;s__Escherichia coli\n' $heading "$W/plain/coli1.fa" >table.csv
        [[ $(listed table.csv | cut -f 2) == 'g__Escherichia;s__Escherichia coli' ]]
    done
    printf 'Genome,Path,Phylum,Class,Genus,Species\nMGYG1,%s,p__Bacillota,,Bacillus,subtilis\n' "$W/plain/coli1.fa" >ranks.csv
    [[ $(listed ranks.csv | cut -f 1,2) == $'Bacillus subtilis\tp__Bacillota;g__Bacillus;s__Bacillus subtilis' ]]
    printf 'genome,label,class,classification\n%s,K-12,isolate,good\n' "$W/plain/coli1.fa" >notes.csv
    [[ $(listed notes.csv | cut -f 1,2) == $'K-12\t' ]]
    for typo in lable,lineage label,taxdi label,linage; do
        printf 'genome,%s\n%s,K-12,\n' $typo "$W/plain/coli1.fa" >typo.csv
        fails_with 1 "$(grep -oE 'lable|taxdi|linage' typo.csv)" diadem train -o m typo.csv
    done
}

@test "NCBI's lineages get their ranks, and others are refused" {
    enteric='d__Bacteria;p__Pseudomonadota;c__Gammaproteobacteria;o__Enterobacterales;f__Enterobacteriaceae;g__Escherichia'
    middle='Pseudomonadota; Gammaproteobacteria; Enterobacterales; Enterobacteriaceae; Escherichia'
    while IFS='=' read -r given read; do
        [[ $(lineage_of "$given") == "$read" ]] || { echo "$given: $(lineage_of "$given")" && false; }
    done <<LINEAGES
Bacteria; Pseudomonadati; $middle.=$enteric
Bacteria; Pseudomonadati; $middle=$enteric
Bacteria; $middle=$enteric
Bacteria; $middle; Escherichia coli;=$enteric;s__Escherichia coli
Bacteria; $middle; Escherichia sp.=$enteric;s__Escherichia sp.
cellular organisms;Bacteria;Pseudomonadati;$middle;Escherichia coli;Escherichia coli K-12=$enteric;s__Escherichia coli
cellular organisms; Bacteria; Terrabacteria group; Firmicutes; Bacilli; Bacillales; Bacillaceae; Bacillus; Bacillus cereus group; Bacillus cereus=d__Bacteria;p__Firmicutes;c__Bacilli;o__Bacillales;f__Bacillaceae;g__Bacillus;s__Bacillus cereus
Bacteria; Bacillati; Bacillota; Clostridia; Eubacteriales; Eubacteriales incertae sedis; Gemmiger.=d__Bacteria;p__Bacillota;c__Clostridia;o__Eubacteriales;g__Gemmiger
Bacteria; Bacillati; Bacillota; Clostridia; environmental samples.=d__Bacteria;p__Bacillota;c__Clostridia
Eukaryota; Fungi; Dikarya; Basidiomycota; Agaricomycotina; Agaricomycetes; Agaricomycetidae; Agaricales; Agaricineae; Strophariaceae; Pholiota.=d__Eukaryota;p__Basidiomycota;c__Agaricomycetes;o__Agaricales;f__Strophariaceae;g__Pholiota
Eukaryota; Metazoa; Chordata; Mammalia; Rodentia; Muridae; Murinae; Mus; Mus.=d__Eukaryota;f__Muridae;g__Mus
Viruses; Duplodnaviria; Heunggongvirae; Uroviricota; Caudoviricetes; Straboviridae; Tevenvirinae; Tequatrovirus.=d__Viruses;p__Uroviricota;c__Caudoviricetes;f__Straboviridae;g__Tequatrovirus
Bacteria;Bacillota;Clostridia;Clostridiales;Clostridiales;NA;=d__Bacteria;p__Bacillota;c__Clostridia;o__Clostridiales;f__Clostridiales
Unclassified Archaea=d__Archaea
LINEAGES
    for unclear in 'Bacteria;Pseudomonadota;Escherichia' 'Escherichia;Escherichia coli' 'Escherichia coli'; do
        run ! lineage_of "$unclear"
    done
}

@test "strains' taxids under one label give their species' with a taxdump, and no wrong one without" {
    printf 'genome,label,taxid\n%s,Escherichia coli,511145\n%s,Escherichia coli,83333\n' "$W"/plain/coli[12].fa >strains.csv
    [[ $(listed strains.csv | uniq) == $'Escherichia coli\t\t\t' ]]
    [[ $(listed --taxonomy "$W/taxdump" strains.csv | cut -f 3,4 | uniq) == $'562\t2;1224;1236;91347;543;561;562' ]]
    printf 'genome,label,taxid\n%s,K-12,511145\n%s,Sakai,562\n' "$W"/plain/coli[12].fa >strains.csv
    diadem train -q --taxonomy "$W/taxdump" -o strains.model strains.csv
    diadem inspect -q strains.model | cut -f 1-3,7 >labels
    grep -qxP 'K-12\tstrain\t511145\t.*;562;511145' labels
    grep -qxP 'Sakai\tstrain\t(1\d{9})\t.*;562;\1' labels
}

@test "a virus keeps its name below the species" {
    printf 'genome,taxid\n%s,2697049\n' "$W/plain/coli1.fa" >virus.csv
    diadem train -q --taxonomy "$W/taxdump" -o virus.model virus.csv
    diadem inspect -q virus.model | grep -qP '^Severe.*virus 2\tstrain\t2697049\t.*\t10239;3418604;2697049\t'
}

@test "a taxdump gives taxids to names, and tells namesakes apart by their lineages" {
    listed --taxonomy "$W/taxdump" "$W/mgnify" | grep -q $'^Bacillus subtilis\t.*\t2;1239;91061;1385;186817;1386;1423$'
    mkdir named
    cp "$W/plain/coli1.fa" named/Escherichia_coli.fa
    cp "$W/plain/subtilis.fa" named/Bacillus.fa
    listed --taxonomy "$W/taxdump" named | cut -f 1,3 >found
    [[ $(<found) == $'Bacillus\t\nEscherichia coli\t562' ]]
}

@test "inspect lists a contig model, and never writes over NCBI's taxdump" {
    [[ $(diadem inspect -q "$ROOT/models/contigs" | cut -f 1,5 | tail -n 1) == $'2\t'*plastid* ]]
    cp -r "$W/taxdump" .
    fails_with 1 'holds another taxdump' diadem inspect --taxdump taxdump "$W/kraken2.model"
    diff -r taxdump "$W/taxdump"
    diadem inspect -q --taxdump ours "$W/kraken2.model"
    diadem inspect -q --taxdump ours "$W/kraken2.model"
    cmp <(listed --taxonomy ours "$W/mgnify" | grep coli) <(listed --taxonomy taxdump "$W/mgnify" | grep coli)
}

@test "every taxid of the reports is in the taxdump, and the reads' file adds up to the Kraken-style report" {
    diadem inspect -q --taxdump ours "$W/kraken2.model" >labels
    diadem reads -q --model "$W/kraken2.model" -o calls.tsv "$W"/pile_[12].fq
    diadem abundance profile -q --model "$W/kraken2.model" --kraken s.kreport --kraken-reads s.kraken -o s.tsv calls.tsv
    grep -qP '^Bacillus subtilis\t.*low_breadth' s.tsv
    [[ -z $(comm -23 <({ cut -f 3 s.tsv | sed 1,2d && cut -f 5 s.kreport | sed 1d; } | sort -u) <(cut -f 1 ours/nodes.dmp | sort)) ]]
    cmp <(cut -f 2 s.kraken) <(sed 1d calls.tsv | cut -f 1)
    cmp <(cut -f 3 s.kraken | sort | uniq -c | awk '{ print $2, $1 }') <(awk -F'\t' '$3 { print $5, $3 }' s.kreport | sort)
    [[ $(grep -cxP 'C\thost\|\d+\t9606\t300\t9606:\d+ 0:\d+' s.kraken) == 100 ]]
    fails_with 2 'must be a file' diadem abundance profile --model "$W/kraken2.model" --kraken-reads r <calls.tsv
}

# bats test_tags=unsanitized
@test "taxpasta names and summarises a report with our taxdump, made-up taxids too" {
    diadem train -q --host "$W/plain/host.fa" -o gtdb.model "$W/gtdb"
    for model in gtdb.model "$W/kraken2.model"; do
        diadem inspect -q --taxdump ours "$model" >labels
        diadem reads -q --model "$model" "$W"/reads_[12].fq |
            diadem abundance profile -q --model "$model" --format kraken -o s.kreport
        taxpasta standardise -p kraken2 --taxonomy ours --add-name --summarise-at genus -o genera.tsv s.kreport
        [[ $(sed 1d genera.tsv | cut -f 2,3 | sort | paste -sd,) == $'Bacillus\t200,Escherichia\t300' ]]
        taxpasta standardise -p kraken2 --taxonomy ours --add-name --add-lineage -o all.tsv s.kreport
        grep -qP '\thost\t.*Chordata;host\t100$' all.tsv
    done
}
