# shellcheck shell=bash
# The Host's time to ready and its idle memory, with no model.

build "${bin:?}" bench_startup conifer
"$bin/bench_startup" "$bin/conifer" "${scratch:?}"
echo "Target: ready in under 100 ms, and under 25 MB."
