# shellcheck shell=bash
# What tools/serve, tools/test and tools/lint share: installing what is missing, and building. To be sourced.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
deps=$root/.deps

# The release that the worker is tested with, in its CPU build: a GPU driver would otherwise bring gigabytes of CUDA.
llama_package='llama.cpp=9222=cpu*'

build_packages=(
    build-essential cmake ninja-build pkg-config ca-certificates git bubblewrap check
    libcivetweb-dev libcurl4-openssl-dev libmbedtls-dev libpcre2-dev libsqlite3-dev libtomlplusplus-dev
    libarchive-dev libyajl-dev libyaml-dev libzstd-dev libjs-marked
)

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    return 1
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 "$@")
    ((EUID == 0)) || command=(sudo "${command[@]}")
    quietly "${command[@]}" </dev/null
}

# install_packages PACKAGE...: installs those that Debian does not have installed.
install_packages() {
    # Elsewhere the user installs them, and CMake names what it cannot find.
    has dpkg-query || return 0
    local installed package missing=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status}:${Package}\n' "$@" 2>/dev/null || true)
    for package; do
        [[ $'\n'$installed$'\n' == *$'\n'"installed:$package"$'\n'* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || has sudo || die "ask root to run: apt-get install ${missing[*]}"
    say "installing ${missing[*]}"
    # One dead source fails the update, though the others may hold all that we need.
    apt_get update || true
    apt_get install --yes --no-install-recommends "${missing[@]}" || die "could not install ${missing[*]}"
}

# install_program PROGRAM PACKAGE: the same, unless the program is on the PATH by other means.
install_program() {
    has "$1" || install_packages "$2"
}

# unpack_package PACKAGE: puts its files under .deps/debian, without all that it depends on.
unpack_package() {
    local folder=$deps/debian
    has dpkg-deb && [[ ! -d /usr/share/doc/$1 && ! -d $folder/usr/share/doc/$1 ]] || return 0
    say "unpacking $1 into .deps/debian"
    mkdir -p "$folder"
    (
        cd "$folder" || exit
        apt-get download "$1" &>/dev/null || { apt_get update; quietly apt-get download "$1"; } || exit
        dpkg-deb --extract "$1"_*.deb . && rm "$1"_*.deb
    ) || say "going on without $1"
}

# install_node_packages FOLDER: those of its package.json, if it has one.
install_node_packages() {
    local manifest=$root/$1/package.json stamp=$root/$1/node_modules/.installed verb=install
    [[ -f $manifest ]] || return 0
    install_program node nodejs
    install_program npm npm
    [[ $stamp -nt $manifest && $stamp -nt ${manifest%.json}-lock.json ]] && return
    [[ -f ${manifest%.json}-lock.json ]] && verb=ci
    say "installing the Node packages of $1/package.json"
    quietly npm "$verb" --prefix "$root/$1" --no-audit --no-fund || die "could not install the Node packages"
    mkdir -p "${stamp%/*}" && touch "$stamp"
}

# install_python_packages REQUIREMENTS FOLDER: keeps an environment in FOLDER that has them.
install_python_packages() {
    cmp -s "$root/$1" "$2/.installed" && return
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    say "installing the Python packages of $1"
    quietly python3 -m venv --clear "$2" || die "could not make a Python environment"
    quietly "$2/bin/pip" install --requirement "$root/$1" || die "could not install the packages of $1"
    cp "$root/$1" "$2/.installed"
}

system_has_llama() {
    pkg-config --exists llama || [[ -f /usr/include/llama.h || -f /usr/local/include/llama.h ]]
}

install_llama() {
    local conda
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    if [[ -z $conda ]]; then
        say "going on without llama.cpp: install it, or micromamba, mamba or conda to get it from conda-forge"
        return 1
    fi
    say "installing llama.cpp from conda-forge into .deps/llama (about 200 MB)"
    mkdir -p "$deps" && rm -rf "$deps/llama"
    if ! "$conda" create --yes --prefix "$deps/llama" --override-channels --channel conda-forge "$llama_package" \
        >"$deps/llama.log" 2>&1 </dev/null; then
        say "going on without llama.cpp: ${conda##*/} could not install it (see .deps/llama.log)"
        return 1
    fi
    touch "$deps/llama/.installed"
}

# Sets llama_prefix, which is empty for the system's own. Fails if there is no llama.cpp to be had.
find_llama() {
    llama_prefix=${CONIFER_LLAMA_PREFIX:-}
    if [[ -n $llama_prefix ]] || system_has_llama; then
        return
    fi
    [[ -f $deps/llama/.installed ]] || install_llama || return
    llama_prefix=$deps/llama
}

# configure FOLDER [CMAKE_FLAG...]: runs CMake, unless it last ran there with these flags.
configure() {
    local folder=$1 generator=()
    local flags=("-DCONIFER_LLAMA_PREFIX=${llama_prefix:-}" "${@:2}")
    local launcher=
    ! has ccache || launcher=ccache
    flags+=("-DCMAKE_C_COMPILER_LAUNCHER=$launcher" "-DCMAKE_CXX_COMPILER_LAUNCHER=$launcher")
    [[ -f $folder/CMakeCache.txt && -f $folder/.flags && $(<"$folder/.flags") == "${flags[*]}" ]] && return
    if [[ ! -f $folder/CMakeCache.txt ]] && has ninja; then
        generator=(-G Ninja)
    fi
    quietly cmake -S "$root" -B "$folder" "${generator[@]}" "${flags[@]}" || die "CMake failed"
    printf '%s\n' "${flags[*]}" >"$folder/.flags"
}

# build FOLDER [TARGET...]. A terminal sees it go by; a log gets it only if it fails.
build() {
    local command=(cmake --build "$1" --parallel "$(nproc)" --target "${@:2}")
    (($# > 1)) || command+=(all)
    [[ -t 2 ]] || command=(quietly "${command[@]}")
    "${command[@]}" >&2 || die "the build failed"
}

# Installs what a build needs, and sets have_llama.
# shellcheck disable=SC2034
prepare() {
    install_packages "${build_packages[@]}"
    # The console needs one file of it. Installing it would bring Node, and 200 packages more.
    unpack_package node-dagre-layout
    have_llama=true
    find_llama || have_llama=false
}
