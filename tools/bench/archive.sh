# shellcheck shell=bash
# Importing and searching 100 MB and 1 GB of Claude Code logs, beside bare FTS5. It needs 5 GB of disk.

build "${bin:?}" bench_archive conifer
for megabytes in ${ARCHIVE_MEGABYTES:-100 1000}; do
    mkdir "${scratch:?}/$megabytes"
    "$bin/bench_archive" "$bin/conifer" "$scratch/$megabytes" "$megabytes"
    rm -rf "${scratch:?}/$megabytes"
done
echo "Targets: a third of bare FTS5's rate, under 150 MB of memory, and an archive within 1.5 times its input."
echo "At 1 GB, a p95 under 10 ms for a rare word and 150 ms for a common one."
