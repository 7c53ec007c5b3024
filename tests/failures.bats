#!/usr/bin/env bats
# What every tool must survive. Failed allocations are in limits.bats.
# shellcheck disable=SC2030,SC2031,SC2154 # for_each and attempt set variables within each test
load common
load every_tool

ALL=$TOOLS$'\n'$IMPORTERS

# subcommands_of WORD...: the commands that its help lists, if any.
subcommands_of() {
    diadem "$@" --help | awk '/^Commands:/ { listing = 1; next } !NF { listing = 0 } listing { print $1 }'
}

@test "the table has a row for every tool and subcommand" {
    [[ $(subcommands_of | wc -l) -ge 15 ]]
    for tool in $(subcommands_of); do
        mapfile -t subcommands < <(subcommands_of "$tool")
        for subcommand in "${subcommands[@]:-}"; do
            echo "$tool $subcommand"
            grep -q -E "^[^ ]+ +$tool $subcommand" <<<"$ALL"
        done
    done
}

# A limit on the size of files fails a write as a full disk does, after part of it.
fills_the_disk() {
    attempt prlimit --fsize=1
    [[ $status -eq 1 && $output == *"File too large" && $output != *$'\n'* ]] && unharmed
}

@test "a full disk gives one line, keeps the earlier result and leaves nothing" {
    for_each "$ALL" fills_the_disk
}

writes_to_closed_pipe() {
    ln -sf /dev/fd/8 "$result"
    attempt env --default-signal=PIPE
    [[ $status -eq 141 && -z $output && -z $(find out -type f ! -name '*.checkpoint') ]]
}

@test "a closed pipe ends a tool quietly, and takes its other outputs with it" {
    exec 8> >(:)
    while (echo >&8) 2>/dev/null; do sleep 0.01; done # bash's `wait` can lose a process substitution that has ended
    for_each "$TOOLS" writes_to_closed_pipe
}

# is_interrupted LIBRARY SIGNAL [FIND TEST...]
is_interrupted() {
    attempt env ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0" LD_PRELOAD="$1" INTERRUPT_WITH="$2"
    [[ $status -eq $((128 + $2)) ]] && unharmed "${@:3}"
}

@test "SIGTERM in mid-write keeps the earlier result and leaves nothing" {
    for_each "$ALL" is_interrupted "$(preload interrupt)" "$(kill -l TERM)"
}

@test "SIGTERM while bins are sorted leaves no file" {
    cp -r "$BATS_FILE_TMPDIR/inputs/." .
    run -143 env ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0" LD_PRELOAD="$(preload interrupt)" INTERRUPT_WITH=15 \
        diadem split --calls contigs.tsv --bins bins.tsv --bin-calls bin_calls.tsv -o sorted contigs.fa
    rmdir sorted
}

@test "SIGKILL in mid-write keeps the earlier result and leaves only hidden files" {
    for_each "$ALL" is_interrupted "$(preload interrupt)" "$(kill -l KILL)" ! -name '.*.partial'
}

@test "a scheduler's warnings, and a model that is overwritten while mapped, leave nothing either" {
    library=$(preload interrupt)
    ulimit -c 0
    export ASAN_OPTIONS=${ASAN_OPTIONS:-}:handle_sigbus=0 TSAN_OPTIONS=${TSAN_OPTIONS:-}:handle_sigbus=0
    for signal in USR1 USR2 XCPU BUS; do
        for_each "${TOOLS%%$'\n'*}" is_interrupted "$library" "$(kill -l $signal)"
    done
}

names_each_input() {
    local input tried=0
    for input in "${words[@]}" "${unnamed[@]}"; do
        [[ -f $input && $input != out/* ]] || continue
        ln -sf "$PWD/$input" "$result"
        attempt
        [[ $status -eq 1 && $output == *"an input"* ]] && cmp "$input" "$BATS_FILE_TMPDIR/inputs/$input" || return
        tried=1
    done
    [[ $tried -eq 1 ]]
}

@test "an output that names any input, even through a link, is refused" {
    for_each "$TOOLS"$'\n'"${IMPORTERS%%$'\n'*}" names_each_input
}

@test "a failed run does not end its compressed output as if it were whole" {
    ln -s /dev/fd/1 piped.gz
    { gzip -dc "$EXAMPLE" "$EXAMPLE" "$EXAMPLE" && printf '>protein\nMEEPQL\n'; } >bad.fa
    run -1 bash -o pipefail -c 'diadem kmerize -q -t 1 -o piped.gz bad.fa | cat >cut.gz'
    [[ -s cut.gz ]]
    run ! cmp <(tail -c 28 cut.gz) <(bgzip </dev/null)
}

@test "an output named by its descriptor is added to, not replaced" {
    echo earlier >log
    diadem contigs -q -o /dev/fd/5 /dev/null 5>>log
    diadem contigs -q -o /dev/stderr /dev/null 2>>log
    [[ $(cut -f 1 log | xargs) == "earlier sequence_id sequence_id" ]]
}

@test "a replaced output keeps its mode, whatever the umask" {
    umask 022
    for mode in 664 600; do
        touch calls.tsv
        chmod $mode calls.tsv
        diadem contigs -q -o calls.tsv "$EXAMPLE"
        [[ -s calls.tsv && $(stat -c %a calls.tsv) == "$mode" ]]
    done
}

@test "a read-only folder is named as the cause" {
    local bound_by_modes=()
    ((EUID != 0)) || bound_by_modes=(setpriv --bounding-set -dac_override --inh-caps -dac_override)
    mkdir -m 555 locked
    fails_with 1 "locked/classes: cannot make this folder: Permission denied" \
        "${bound_by_modes[@]}" diadem contigs --split locked/classes "$EXAMPLE"
    fails_with 1 ".fa: Permission denied" "${bound_by_modes[@]}" diadem contigs --split locked "$EXAMPLE"
}
