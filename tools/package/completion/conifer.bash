# shellcheck shell=bash
# Commands and flags come from the program itself. Where it has none to offer, bash completes a file's name.

_conifer() {
    local word=${COMP_WORDS[COMP_CWORD]} candidate
    COMPREPLY=()
    while IFS=$'\t' read -r candidate _; do
        if [[ $candidate == "$word"* && ($candidate != -* || $word == -*) ]]; then
            COMPREPLY+=("$candidate")
        fi
    done < <("$1" complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
}

complete -o default -F _conifer conifer
