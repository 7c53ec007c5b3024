#!/usr/bin/env bats
# `make install`, and what is generated from --help. tests/packaging/ builds from a clone and makes the Debian package.
load common
load workflows

in_checkout() {
    env -u MAKEFLAGS make -s -C "$ROOT" BUILD="$DIADEM_BUILD" BIN="$(dirname "$(command -v diadem)")" "$@"
}

setup_file() {
    in_checkout install DESTDIR="$BATS_FILE_TMPDIR/staged" PREFIX=/opt/elsewhere
    export INSTALL=$BATS_FILE_TMPDIR/moved
    mv "$BATS_FILE_TMPDIR/staged/opt/elsewhere" "$INSTALL"
}

@test "an install that was moved runs diadem contigs and both workflows" {
    installed_works "$INSTALL"
}

@test "an install has the importers and every file of the workflows, but no imported weights" {
    "$INSTALL/bin/diadem" import tiara --help | grep -q wheel
    [[ ! -e $INSTALL/share/diadem/models/tiara ]]
    diff -r -x .gitignore -x results -x work -x '.nextflow*' -x .snakemake {"$ROOT","$INSTALL/share/diadem"}/workflows
}

@test "man finds a page for each command, with its options" {
    export MANPATH=$INSTALL/share/man MANWIDTH=200
    for program in "$INSTALL"/bin/*; do [[ ! -x $program ]] || man -w "${program##*/}"; done
    run man diadem-abundance-profile
    [[ $output == *"diadem-abundance-profile - one sample"* && $output == *--no-presence-test* ]]
}

# completions WORD...: what bash offers for the last word.
completions() {
    # shellcheck disable=SC2034 # the completion reads them
    local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _diadem "$1"
    echo "${COMPREPLY[*]}"
}

@test "bash completes commands, subcommands and options, and leaves files to itself" {
    # shellcheck source=packaging/completion.bash
    source "$INSTALL/share/bash-completion/completions/diadem"
    [[ $(completions diadem con) == contigs && $(completions diadem abundance pro) == profile ]]
    [[ $(completions diadem abundance profile calls.tsv --no-p) == --no-presence-test ]]
    [[ -z $(completions diadem contigs '') ]]
}

@test "uninstall leaves only what the user added" {
    cp -r "$INSTALL" prefix
    mkdir prefix/share/diadem/models/tiara
    touch prefix/share/diadem/models/tiara/mine
    in_checkout uninstall PREFIX="$PWD/prefix"
    [[ $(find prefix -type f) == prefix/share/diadem/models/tiara/mine ]]
}

@test "the portable tarball gives the same results from any folder, and loads no library of the system's" {
    local home="$PWD/a b:c" reads=$EXAMPLES/reads program library
    in_checkout portable
    mkdir "$home"
    tar -xf "$DIADEM_BUILD/diadem-$(diadem --version | cut -d' ' -f2)-linux-$(uname -m).tar.gz" -C "$home" --strip-components 1
    ln -s "$home/bin/diadem" linked
    for program in diadem ./linked; do
        $program train -q -o reads.model "$reads/reference.tsv"
        $program reads -q --model reads.model "$reads"/samples/case1_R?.fq.gz >calls.tsv
        $program abundance profile -q --model reads.model calls.tsv >"${program#./}.tsv"
        $program contigs -q "$EXAMPLES/contigs/contigs.fa.gz" >>"${program#./}.tsv"
    done
    cmp diadem.tsv linked.tsv

    # The launcher's shell comes first in the log.
    LD_DEBUG=libs ./linked contigs -q --exact -o exact.tsv "$EXAMPLES/contigs/contigs.fa.gz" 2>&1 |
        sed -n '/calling init: .*diadem-loader/,$s/.*calling init: //p' >loaded
    grep -q libopenblas loaded
    run -1 grep -vF "$home/" loaded
    for library in libc6 libhts3 libopenblas0 libdnnl; do
        compgen -G "$home/share/doc/diadem/libraries/$library*.copyright"
    done

    mkdir children
    printf '#!/bin/sh\nenv\n' | install /dev/stdin children/python3
    PATH=$PWD/children:$PATH env -u LD_LIBRARY_PATH ./linked import tiara >inherited
    grep -q ^PATH= inherited
    run -1 grep ^LD_LIBRARY_PATH= inherited
}

@test "the packages and the Nextflow workflow carry the programs' version" {
    local version
    version=$(diadem --version | cut -d' ' -f2)
    cd "$ROOT"
    [[ $(head -n 1 packaging/debian/changelog) == "diadem ($version) "* ]]
    grep -qxF "  version: $version" packaging/conda/meta.yaml
    grep -qF "version = '$version'" workflows/nextflow/nextflow.config
    grep -qF "diadem:$version" workflows/nextflow/nextflow.config
}

@test "docs/commands.md is current; if not, run make reference" {
    "$ROOT/packaging/describe.sh" markdown | diff "$ROOT/docs/commands.md" -
}
