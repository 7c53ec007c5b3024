#!/usr/bin/env bats
# The page of `diadem contigs --report` and `diadem report`.
load common
load contigs

# check PYTHON: runs it with report.html as `page`.
check() {
    PYTHONPATH=$ROOT/tests python -B -c "from report_page import *; page = Page('report.html')
$1"
}

@test "the page has the classes, the mixed contigs with their regions and names, and the bins; diadem report makes the same" {
    diadem train -q -o reads.model "$ROOT/examples/reads/reference.tsv"
    printf '%s\tfungal\n' scaffold_{1,2,3} contaminant mitochondrion >bins.tsv
    diadem contigs --regions regions.bed --bins bins.tsv --bin-calls bin_calls.tsv --read-model reads.model \
        --report report.html -o calls.tsv "$FUNGUS"
    check '
assert [row[:5] for row in page.rows("classes")[:2]] == [["bacteria", "1", "0", "15 kb", "9.23%"], ["eukarya", "3", "2", "136 kb", "83.64%"]]
start, end = open("regions.bed").readline().split()[1:3]
first, second = page.rows("mixed")
assert first[:3] == ["scaffold_1", "eukarya", "84 kb"] and f"bacteria {int(start) + 1:,}–{int(end):,} (Vibrio cholerae)" in first[3]
(region,) = (e for e in page.root.findall(".//table[@id=\"mixed\"]//*") if tag(e) == "rect" and e.get("class") == "bacteria")
assert abs(float(region.get("x")) - 500) < 10 and abs(float(region.get("width")) - 143) < 10
assert [row[:5] for row in page.rows("bins")] == [["fungal", "eukarya", "159 kb", "5", "9.43%"]]
assert len(page.plots()) == 1 and page.circles(0)["mitochondrion"][0] == "mitochondrion"'
    diadem report --calls calls.tsv --regions regions.bed --bin-calls bin_calls.tsv "$FUNGUS" | cmp - report.html

    diadem contigs --report report.html "$FUNGUS"
    check 'assert page.rows("mixed")[1][3].startswith("mitochondrion 18,")'
    diadem report --calls calls.tsv -o report.html "$FUNGUS"
    check 'assert page.rows("mixed") == [["scaffold_1", "eukarya", "84 kb"], ["scaffold_2", "eukarya", "37 kb"]]'
}

@test "a contig lies at its GC content, coverage and length" {
    python3 -c '
print(">a_cov_10.0\n" + "GCNNAT" * 50 + "\n>b_cov_1000\n" + "gcgauaatat" * 100 + "\n>c_cov_3\nNNNN\n>d\nACGT")' >in.fa
    diadem contigs --report report.html in.fa
    DIADEM_CPU=plain diadem contigs --report plain.html in.fa
    cmp report.html plain.html
    check '
def is_at(plot, name, x, y):
    _, own_x, own_y, _ = page.circles(plot)[name]
    return abs(own_x - float(page.ticks(plot)[x][0])) < 1 and abs(own_y + 4 - float(page.ticks(plot)[y][1])) < 1
assert is_at(0, "a_cov_10.0", "50", "10") and is_at(0, "b_cov_1000", "30", "1000") and is_at(1, "b_cov_1000", "30", "1 kb")
assert len(page.circles(0)) == 2 and "1 have no coverage" in text(page.root)'
}

@test "coverage comes from SPAdes, MEGAHIT, GFA's tags, or MetaBAT's table" {
    coverages() {
        diadem contigs -o /dev/null --report report.html "$@"
        check 'print(*(about.split()[-1] for *_, about in page.circles(0).values()))'
    }
    printf '>%s\nACGTACGTAC\n' NODE_1_length_10_cov_2.5_g0_i0 'k141_7 flag=1 multi=3.0000 len=10' '1 length=10 depth=4.50x' >in.fa
    [[ $(coverages in.fa) == '2.5 3 4.5' ]]
    printf 'S\t%b\n' 'a\tACGTACGTAC\tKC:i:99\tDP:f:5.5' 'b\tACGTACGTAC\tdp:i:6' 'c\tACGTACGTAC\tLN:i:10\tKC:i:70' 'd\tACGTACGTAC\tRC:i:85' >in.gfa
    [[ $(coverages in.gfa) == '5.5 6 7 8.5' ]]
    printf '%s\n' 'contigName;contigLen;totalAvgDepth;a.bam;a.bam-var' 'k141_7 flag=1;10;0;0;0' '1;1e+01;12,5;1;1' | sed 's/$/\r/' >depth.csv
    [[ $(coverages --depth depth.csv in.fa) == '0 12.5' ]]

    fails_with 1 'has none of the contigs' diadem contigs --report out.html --depth depth.csv in.gfa
    sed -i 's/;10;/;11;/' depth.csv
    fails_with 1 '"k141_7" has 11 bases here, but 10' diadem contigs --report out.html --depth depth.csv in.fa
    nothing_written out.html
    fails_with 2 '--depth needs --report' diadem contigs --depth depth.csv in.fa
}

@test "names stay text" {
    local name='</title></svg><script>alert(1)</script>&amp;é' file='<img src=x onerror=alert(1)>.fa'
    { joined "$name" eukarya:1-30000 bacteria:1-10000 && joined "$(printf 'é%.0s' {1..39})x€€€" bacteria:1-2000; } >"$file"
    printf '%s\t<b>bin</b>\n' "$name" >bins.tsv
    diadem contigs --bins bins.tsv --bin-calls bin_calls.tsv --regions regions.bed -o calls.tsv "$file"
    sed -i 's|$|\t.\t<i onclick="x">taxon</i>|' regions.bed
    diadem report --calls calls.tsv --bin-calls bin_calls.tsv --regions regions.bed -o report.html "$file"
    check "
assert text(page.root.find('.//h1')) == '$file' and page.rows('bins')[0][0] == '<b>bin</b>'
assert page.rows('mixed')[0][0] == '$name' and '<i onclick' in page.rows('mixed')[0][3]
assert set(page.circles(0)) == {'$name', 'é' * 39 + 'x…'}"
}

@test "an empty assembly has a page" {
    diadem contigs --report report.html /dev/null
    check 'assert "0 contigs" in text(page.root) and not page.plots()'
}

@test "a million contigs, spread over the plots and all classes, take under 5 MB; the longest are named" {
    python3 -c '
import random
random.seed(1)
classes = [c + "\tn/a" for c in "bacteria archaea prokarya eukarya virus unknown short".split()]
classes += ["organelle\t" + c for c in ("plastid", "mitochondrion", "unknown")]
with open("in.fa", "w") as fasta, open("calls.tsv", "w") as calls:
    calls.write("sequence_id\tclass_fst_stage\tclass_snd_stage\tmixed\n")
    for n in range(1_000_000):
        length = 5000 if n == 654_321 else 30 + int(100 * random.random() ** 3)
        strong, name = int(length * random.random()), f"NODE_{n}_cov_{10 ** (5 * random.random()):.2f}"
        fasta.write(f">{name}\n" + "G" * strong + "A" * (length - strong) + "\n")
        calls.write(f"{name}\t{classes[n % 10]}\tyes\n")'
    diadem report --calls calls.tsv -o report.html in.fa
    [[ $(wc -c <report.html) -lt 5000000 ]]
    check '
assert [row[1] for row in page.rows("classes")] == ["100,000"] * 10
assert page.rows("mixed")[0][0].startswith("NODE_654321_") and page.rows("mixed")[0][0] in page.circles(0)
assert len(page.circles(0)) == 2500 and open("report.html").read().count("h0m") > 100_000'
}
