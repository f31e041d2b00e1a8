# shellcheck shell=bash
# Installs LangGraph under .deps/bench, from PyPI. To be sourced after tools/setup.sh.

venv=${deps:?}/bench/langgraph

install_langgraph() {
    local requirements=${root:?}/tools/bench/chain/requirements.txt
    cmp -s "$requirements" "$venv/.installed" && return
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    say "installing LangGraph into .deps/bench"
    quietly python3 -m venv --clear "$venv" || die "could not make a Python environment"
    quietly "$venv/bin/pip" install --requirement "$requirements" || die "could not install LangGraph"
    cp "$requirements" "$venv/.installed"
}
