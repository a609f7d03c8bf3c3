# Completion for fish. stagedb itself knows its commands, options and stages.

function __stagedb_offers
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l offers ($words[1] complete -- $words[2..] "$typed" 2>/dev/null)
    string join \n -- $offers
    test -n "$offers"; or __fish_complete_path "$typed"
end

complete --command stagedb --no-files --arguments '(__stagedb_offers)'
