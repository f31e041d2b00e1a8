# shellcheck shell=bash
# Installs LangGraph under .deps/bench, from PyPI. To be sourced after tools/setup.sh.

venv=${deps:?}/bench/langgraph

install_langgraph() {
    install_python_packages tools/bench/chain/requirements.txt "$venv"
}
