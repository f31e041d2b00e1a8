# shellcheck shell=bash
# CPU for a request on a generated server, beside ogen's and Fastify.

# shellcheck source=tools/bench/http/install.sh
source tools/bench/http/install.sh
fastify_dir=tools/bench/http/fastify
install_node_packages "$fastify_dir"
install_ogen
build "${bin:?}" bench_load bench_generated

echo "ogen $ogen_version on $(go -C "$ogen_dir" env GOVERSION);" \
    "Fastify $(node -p "require('./$fastify_dir/node_modules/fastify/package.json').version") on Node $(node --version)"
NODE_ENV=production "$bin/bench_load" \
    conifer "$bin/bench_generated" --port 0 --quiet -- \
    ogen "$ogen_dir/orders" -- \
    fastify node "$fastify_dir/server.js" "$peer_sources/orders.yaml"
echo "Target: each peer over conifer is at least 1.2 for the GET, 1.5 for 1 KB and 1.0 for 64 KB."
