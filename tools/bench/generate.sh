# shellcheck shell=bash
# The generator's time on the frozen contracts, and on one ten times the size.

: "${bin:?}" "${scratch:?}"
runs=11
host=contracts/openapi-native-planes.yaml

# The Host's contract with its paths and its schemas there $1 times, under new names. Its schemas come last.
enlarged() {
    local copy
    sed '/^paths:/q' "$host"
    for ((copy = 1; copy <= $1; copy++)); do
        sed -E "1,/^paths:/d; /^components:/,\$d; s|^  /|  /copy$copy/|
                s|(operationId: \w+)|\1Copy$copy|; s|(#/components/schemas/\w+)|\1Copy$copy|g" "$host"
    done
    sed -nE 's|(#/components/schemas/\w+)|\1Copy1|g; /^components:/,/^  schemas:/p' "$host"
    for ((copy = 1; copy <= $1; copy++)); do
        sed -E "1,/^  schemas:/d; s|^(    \w+):|\1Copy$copy:|; s|(#/components/schemas/\w+)|\1Copy$copy|g" "$host"
    done
}

generate_frozen() {
    "$bin/conifer-codegen" generate "$host" --prefix host --fixtures contracts/fixtures --out "$out/host" &&
        "$bin/conifer-codegen" generate contracts/search.yaml --prefix search --fixtures contracts/fixtures --out "$out/search"
}

generate_one() {
    "$bin/conifer-codegen" generate "$1" --prefix host --out "$out"
}

# The median of the seconds on standard input, in milliseconds.
median_ms() {
    sort -n | awk '{ seconds[NR] = $1 } END { printf "%.0f", seconds[int((NR + 1) / 2)] * 1000 }'
}

# measure LABEL COMMAND...: each run writes to an empty folder.
measure() {
    local run times=$scratch/times TIMEFORMAT='%R %U %S'
    : >"$times"
    for ((run = 0; run < runs; run++)); do
        rm -rf "$out" && mkdir "$out"
        { time "${@:2}" >"$scratch/log" 2>&1; } 2>>"$times" || die "$1 failed: $(<"$scratch/log")"
    done
    printf '%-34s %8s %8s %10s\n' "$1" "$(awk '{ print $1 }' "$times" | median_ms)" \
        "$(awk '{ print $2 + $3 }' "$times" | median_ms)" "$(du -sk --apparent-size "$out" | cut -f 1)"
}

out=$scratch/generated
build "$bin" conifer-codegen
printf '%-34s %8s %8s %10s\n' "median of $runs runs" "wall ms" "CPU ms" "output KiB"
measure "both contracts, with fixtures" generate_frozen
for size in 1 10; do
    enlarged "$size" >"$scratch/large.yaml"
    measure "Host x $size ($(grep -c operationId: "$scratch/large.yaml") operations)" generate_one "$scratch/large.yaml"
done
echo "Target: both contracts in under 100 ms, and time in step with size."
