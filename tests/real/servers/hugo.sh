#!/usr/bin/env bash
# Installs Hugo (first run only) and writes its path to WORK_DIR/env. Nothing is left running.
#   hugo.sh WORK_DIR PORT [stop]
# Needs hugo on PATH or micromamba.
set -euo pipefail
mkdir -p "${1:?work dir}"; dir=$(cd "$1" && pwd)
hugo=$(command -v hugo || echo "$dir/hugo/bin/hugo")
[ -x "$hugo" ] || micromamba create -y -q -p "$dir/hugo" -c conda-forge hugo
echo "HUGO=$hugo" >"$dir/env"
