# shellcheck shell=bash
# CPU for a request on a generated server, beside bare civetweb and yajl.

build "${bin:?}" bench_load bench_bare bench_generated
"$bin/bench_load" bare "$bin/bench_bare" -- conifer "$bin/bench_generated" --port 0 --quiet
echo "Target: conifer over bare is at most 1.3 for the GET and for 1 KB."
