# shellcheck shell=bash
# Steps a second through a durable workflow of 1,000 steps, beside LangGraph.

# shellcheck source=tools/bench/chain/install.sh
source tools/bench/chain/install.sh
install_langgraph
build "${bin:?}" conifer
LANGSMITH_TRACING=false LANGCHAIN_TRACING_V2=false "$venv/bin/python" tools/bench/chain/chain.py "$bin/conifer" "${scratch:?}"
echo "Target: conifer makes at least twice the steps a second of LangGraph."
