#!/usr/bin/env bash
# follow.sh PAGE SETUP OMIT: runs the commands SETUP, and then a page's sh blocks but for the lines that match OMIT.
# $CONIFER is the program, and a Host listens on $PORT. The first command that fails ends it.
# shellcheck disable=SC2317
set -euo pipefail
page=$1

# blocks LANGUAGE [N]: prints the page's blocks in that language, or only the Nth.
blocks() {
    awk -v fence="\`\`\`$1" -v only="${2:-0}" \
        '/^```/ { inside = $0 == fence && (!only || ++n == only); next } inside' "$page"
}

# A command that would start a second Host, or reach beyond this machine, only has its flags read.
conifer() {
    case "$1 ${2:-}" in
    serve* | pull* | "canopy run") "$CONIFER" "$@" --help >/dev/null ;;
    *) "$CONIFER" "$@" ;;
    esac
}

curl() {
    command curl --silent --show-error --fail-with-body --connect-to ":8080:127.0.0.1:$PORT" "$@"
}

eval "$2"
eval "$(blocks sh | sed 's|^build/conifer |conifer |' | grep -Ev -e "$3")"
wait
