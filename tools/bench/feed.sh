# shellcheck shell=bash
# The session feed, with 1,000 and with 100,000 sessions in the journal.

build "${bin:?}" bench_feed conifer
"$bin/bench_feed" "$bin/conifer" "${scratch:?}"
echo "Target: as quick with 100,000 as with 1,000."
