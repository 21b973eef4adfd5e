#!/bin/sh
# Remakes docs/images/neovim.png from a real run in a real Neovim.
set -eu
cd "$(dirname "$0")/../../.."
go test -tags screenshot -count=1 -run '^TestScreenshot$' "$@" ./editors/editortest -screenshot "$PWD/docs/images/neovim.png"
