# shellcheck shell=bash
# How long /health takes behind 1,000 idle, trickling or stalled clients.

build "${bin:?}" bench_crowd conifer
"$bin/bench_crowd" "$bin/conifer" "${scratch:?}"
echo "Target: under a second."
