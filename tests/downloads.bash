# Shared by the tests of references as they are distributed. download_world.py describes them.
setup_file() {
    export W=$BATS_FILE_TMPDIR
    cd "$W" || return
    python3 -B "$ROOT/tests/download_world.py"
    diadem train -q -o kraken2.model kraken2
}

# listed ARGUMENT...: the label, lineage and taxids of each genome of a reference.
listed() {
    diadem inspect -q --genomes "$@" | sed '1d; /^#/d' | cut -f 2-5
}
