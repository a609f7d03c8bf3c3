# Completion for bash. stagedb itself knows its commands, options and stages.
# shellcheck shell=bash

_stagedb() {
    local word offer words=()
    # Bash splits --sort=name at the sign, and leaves ~ and backslashes as they were typed.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        word=${word/#\~\//$HOME/}
        [[ $word == = ]] || words+=("${word//\\/}")
    done
    [[ ${COMP_WORDS[COMP_CWORD]} == = ]] && words+=("")

    COMPREPLY=()
    while IFS= read -r offer; do
        COMPREPLY+=("$(printf %q "$offer")")
    done < <("${1/#\~\//$HOME/}" complete -- "${words[@]}" 2>/dev/null)
}

complete -o default -F _stagedb stagedb
