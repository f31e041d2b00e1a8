# shellcheck shell=bash
# Builds ogen's server under .deps/bench, from the Go module proxy. To be sourced after tools/setup.sh.

ogen_version=v1.25.0
peer_sources=${root:?}/tools/bench/http
ogen_dir=${deps:?}/bench/ogen

# From 1.21 on, Go fetches the newer toolchain that a module asks for. Debian 12's is older.
install_go() {
    local conda
    [[ ! -x $deps/go/bin/go ]] || PATH=$deps/go/bin:$PATH
    has go && [[ -n $(go env GOTOOLCHAIN) ]] && return
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    [[ -n $conda ]] || die "ogen needs Go 1.21 or later: install it, or micromamba, mamba or conda"
    say "installing Go from conda-forge into .deps/go"
    quietly "$conda" create --yes --prefix "$deps/go" --override-channels --channel conda-forge go-nocgo </dev/null ||
        die "could not install Go"
    PATH=$deps/go/bin:$PATH
}

build_ogen_server() (
    cd "$ogen_dir" || exit
    export CGO_ENABLED=0 GOFLAGS='-mod=mod -buildvcs=false'
    { [[ -f go.mod ]] || go mod init orders; } &&
        go get "github.com/ogen-go/ogen/cmd/ogen@$ogen_version" &&
        go run github.com/ogen-go/ogen/cmd/ogen --config ogen.yaml --target api --clean "$peer_sources/orders.yaml" &&
        go build -o orders .
)

install_ogen() {
    install_go
    mkdir -p "$ogen_dir"
    [[ -x $ogen_dir/orders && -z $(find "$peer_sources"/{ogen,orders.yaml,install.sh} -newer "$ogen_dir/orders") ]] && return
    say "building ogen's server in .deps/bench"
    cp "$peer_sources"/ogen/* "$ogen_dir"
    rm -f "$ogen_dir/orders"
    quietly build_ogen_server || die "could not build ogen's server"
}
