# What the packaging checks share. They run in the source tree, with STAGEDB_SOURCE and
# STAGEDB_BUILD set.
# shellcheck shell=sh

set -eu
export LC_ALL=C
unset MAKEFLAGS MAKELEVEL MFLAGS DESTDIR
CC=${CC:-cc}
CXX=${CXX:-c++}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "$0: $*" >&2
    exit 1
}

# expect TEXT COMMAND...: the command succeeds, and says that among other things.
expect() {
    wanted=$1
    shift
    "$@" > "$scratch/output" || fail "$* failed"
    grep -qF -- "$wanted" "$scratch/output" || fail "$* did not say '$wanted'"
}

# forbid COMPLAINT GREP_ARGUMENTS...: grep finds nothing, and that is not because it failed.
forbid() {
    complaint=$1
    shift
    status=0
    grep "$@" || status=$?
    [ "$status" = 1 ] || fail "$complaint"
}

# The main job, by what is installed in the prefix $1 and nothing else.
use_installation() (
    prefix=$1
    export PATH="$prefix/bin:/usr/bin:/bin" PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig"
    cd "$scratch"
    cp -r "$prefix"/share/doc/stagedb/examples/* .
    expect ' 0 failed' stagedb build stages
    expect 'Spiral Tower' stagedb list stages
    expect 'packed' stagedb -C stages pack -o pack
    mkfifo events
    stagedb watch stages --json > events &
    expect '"ready"' head -n 1 events
    kill $!
    wait $! || fail "the daemon did not stop in good order"

    shared=$(pkg-config --cflags --libs stagedb)
    scripts=$(pkg-config --libs stagedb-script)
    static=$(pkg-config --cflags --libs --static stagedb | sed 's/-lstagedb/-l:libstagedb.a/')
    # shellcheck disable=SC2086 # the flags are several words
    {
        $CC -std=c99 find_floor.c $shared -o as_c
        $CXX -x c++ find_floor.c $shared -o as_cpp
        $CC find_floor.c $static -o as_static
        $CXX -x c++ level_select.c $shared -o menu
        # A game may have a Lua of its own.
        echo 'void lua_newstate(void) {} void luaH_get(void) {}' > own_lua.c
        $CC roll_ball.c own_lua.c -l:libstagedb-script.a $static -o roll_static
        $CC roll_ball.c own_lua.c $shared $scripts -o roll
        $CC cmake/check_run.c $shared $scripts -o check_run
    }
    expect 'Its spawn is' ./as_static pack
    export LD_LIBRARY_PATH="$prefix/lib"
    expect 'Its spawn is' ./as_c stages/.stagedb
    expect 'Its spawn is' ./as_cpp pack
    expect 'Half Pipe' ./menu pack < /dev/null
    expect 'leaderboard' ./roll pack combination
    expect 'leaderboard' ./roll_static pack combination

    # A run verifies on a mod's stage, whatever that is called.
    mkdir plain mod
    cp stages/stagedb.yaml stages/lift.* plain
    cp stages/stagedb.yaml stages/combination.* mod
    echo 'id: renamed' >> mod/combination.yaml
    expect 'packed' stagedb -C plain pack -o base
    expect 'packed' stagedb -C mod pack --base base -o overlay
    expect 'verified: a goal' ./check_run runs/combination.replay base overlay
    ! ./check_run runs/combination.replay base 2> /dev/null || fail "a run verified without its stage"
)
