#!/usr/bin/env bats
load common

@test "the layout lint accepts the code, and names each kind of fault" {
    cp -r "$ROOT/lib" "$ROOT/tools" .
    "$ROOT/tests/lint_layout.sh"
    while IFS='|' read -r file line message; do
        echo "$line" >"$file"
        run -1 "$ROOT/tests/lint_layout.sh"
        [[ $output == "$message"* ]]
        rm "$file"
    done <<'FAULTS'
tools/merge/x.c|#include "tools/diadem/commands.h"|a tool includes another
lib/seeds/x.c|#include "tools/diadem/commands.h"|the library includes a tool
lib/contigs/train/x.h|#include "lib/cli/cli.h"|an engine includes lib/cli
lib/seeds/x.c|#include "../cli/cli.h"|an include is not named from the root
tools/merge/x.c|} Layer;|a type name has two meanings
FAULTS
}
