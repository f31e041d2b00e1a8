# shellcheck shell=bash
# Opening a transcript of 5,000 messages in the console, in Chromium.

: "${bin:?}"
build "$bin" conifer
install_node_packages tests
install_program chromium chromium
BUILD_DIR=$bin node tools/bench/console/open.js
