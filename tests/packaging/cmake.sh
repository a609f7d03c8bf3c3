# What the checks of CMakeLists.txt share. make/platforms.mk gives them STAGEDB_LUA, WARNINGS and
# SOURCES.
# shellcheck shell=sh
. tests/packaging/common.sh

# quietly COMMAND...: the command succeeds, and what it says is shown only if it does not.
quietly() {
    "$@" > "$scratch/output" 2>&1 || { cat "$scratch/output" >&2; fail "$* failed"; }
}

# verify_runs COMMAND...: that build of examples/cmake/check_run.c verifies each example run.
verify_runs() {
    quietly "$STAGEDB_BUILD/stagedb" -C "$STAGEDB_SOURCE/examples/stages" --store "$scratch/store" \
        pack -o "$scratch/pack"
    for replay in "$STAGEDB_SOURCE"/examples/runs/*.replay; do
        expect verified "$@" "$replay" "$scratch/pack"
    done
}
