#!/bin/sh
# Checks the plug-in's format, lint and types. Needs stylua, selene,
# lua-language-server and, for its type annotations, Neovim 0.12.
set -eu
cd "$(dirname "$0")/.."

stylua --check lua
selene lua

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
VIMRUNTIME=$(nvim --clean --headless -c 'lua io.write(vim.env.VIMRUNTIME)' -c quit)
export VIMRUNTIME
lua-language-server --check . --checklevel Hint --logpath "$scratch/log" --metapath "$scratch/meta"
