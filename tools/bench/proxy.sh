# shellcheck shell=bash
# What the proxy adds to a reply's first byte, beside a direct call.

build "${bin:?}" bench_proxy conifer
"$bin/bench_proxy" "$bin/conifer" "${scratch:?}"
echo "Target: the proxy adds under 2 ms."
