# shellcheck shell=bash
# Tokens a second from a local model, with and without the tuned kernels, beside llama-server.

${have_llama:?} || die "this benchmark needs llama.cpp"
llama_server=$(command -v "${llama_prefix:+$llama_prefix/bin/}llama-server") || die "this llama.cpp has no llama-server"
build "${bin:?}" bench_decode bench_random_model conifer conifer-worker

models=()
for type in Q8_0 Q4_0; do
    name=SmolLM2-135M-Instruct
    [[ $type == Q8_0 ]] || name+=-$type
    [[ -f ${deps:?}/home/models/$name.gguf ]] ||
        CONIFER_HOME=$deps/home "$bin/conifer" pull "SmolLM2-135M-Instruct:$type" >/dev/null
    models+=("$type" "$deps/home/models/$name.gguf")
done
for type in Q4_K Q6_K; do
    path=$bin/random-$type.gguf
    [[ $path -nt $bin/bench_random_model ]] || { "$bin/bench_random_model" "$type" "$path.new" && mv "$path.new" "$path"; }
    models+=("$type" "$path")
done

"$bin/bench_decode" "$bin/conifer" "${scratch:?}" "$llama_server" "${models[@]}"
echo "Target: decoding at least 0.95 times llama-server's with the kernels off. With them on, 2.5 times on Q8_0, 8 on"
echo "Q4_0, and 2 on Q4_K and Q6_K, with prompts no slower."
