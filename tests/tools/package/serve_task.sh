#!/usr/bin/env bash
# serve_task.sh PROGRAM SERVE_FLAG...: in a new home, serves one task with an installed program, approves its changes,
# and prints the answer and the files that it wrote. Root does this as nobody.
set -euo pipefail
if ((EUID == 0)); then
    exec env -C / setpriv --reuid=65534 --regid=65534 --clear-groups bash -c "$(<"$0")" "$0" "$@"
fi

HOME=$(mktemp -d /tmp/conifer-installed-XXXXXX)
unset CONIFER_HOME
mkdir "$HOME/work"
cd "$HOME/work"
"$1" serve --port 0 --control-port 0 --quiet "${@:2}" >&2 &
host=$!
trap 'kill $host; wait $host; rm -rf "$HOME"' EXIT
until [[ -f $HOME/.conifer/serve.json ]]; do
    kill -0 $host
    sleep 0.05
done
"$1" run --yes "Write a greeting."
"$1" doctor >&2
find . -type f -exec cat {} +
