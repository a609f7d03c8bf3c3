#compdef stagedb
# Completion for zsh. stagedb itself knows its commands, options and stages.

local -a offers
offers=(${(f)"$(${(Q)words[1]} complete -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
compadd -a offers || _files
