# shellcheck shell=bash
# Durable ingest of 1 KB turns into a rack, beside bare SQLite with the same batches.

build "${bin:?}" bench_ingest conifer
"$bin/bench_ingest" "$bin/conifer" "${scratch:?}"
echo "Target: at least a quarter of bare SQLite's rate."
