#!/usr/bin/env bash
# make_home.sh CONIFER: fills $CONIFER_HOME with something for each query language to find, and enrols a repository here.
set -euo pipefail
mkdir -p "$CONIFER_HOME"
tar -xzf "$(dirname "$0")/../released/0.1.0.tar.gz" -C "$CONIFER_HOME" --strip-components 2 release/home
git init -q app
echo text >app/file
git -C app add file
git -C app -c user.name=Author -c user.email=author@example.com commit -qm 'Add a file'
"$1" observe add app
