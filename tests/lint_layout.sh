#!/usr/bin/env bash
# Lints the layout of the C code in the working folder: what may include what, and one meaning for each type name.
set -u
status=0

# refuse MESSAGE: fails the lint if standard input has any line.
refuse() {
    local found
    found=$(cat)
    [[ -z $found ]] && return
    printf '%s:\n%s\n' "$1" "$found" >&2
    status=1
}

includes() {
    grep -rnE --include='*.[ch]' --include='*.cu*' '^\s*#\s*include' "$@"
}

refuse 'a tool includes another' < <(includes tools | grep 'include.*tools/' | grep -vE '^(tools/[^/]+/).*["<]\1')
refuse 'the library includes a tool' < <(includes lib | grep 'include.*tools/')
refuse 'an engine includes lib/cli' < <(includes lib | grep -v '^lib/cli/' | grep 'include.*lib/cli/')
refuse 'an include is not named from the root' < <(includes lib tools | grep '"' | grep -vE '"(lib|tools)/[^.]*\.(cu)?h"')
refuse 'a type name has two meanings' < <(grep -rhoP --include='*.[ch]' --include='*.cu*' '^(\}|typedef [^(]*?) \K[A-Z]\w*(?=;)' lib tools |
    sort | uniq -d)
exit $status
