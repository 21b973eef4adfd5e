# Source this in bash to put the tests' outside tools on PATH. install_tools fetches those that are missing.

tools="${XDG_CACHE_HOME:-$HOME/.cache}/linecost-tools"
gopls_version=v0.23.0
# Each has an environment of its own, since their libraries conflict.
conda_packages=(
  nvim=0.10.4 nvim=0.12.2 helix=25.07.1 code-server=4.114.0
  golangci-lint=2.12.2 stylua=2.5.2 selene=0.29.0 lua-language-server=3.17.1
)
debian_packages=(chromium fonts-dejavu-core gcc git make procps tmux)

export PATH="$tools/bin:$tools/gopls-$gopls_version:$PATH"
export LINECOST_TEST_NVIM="$tools/nvim-0.10.4/bin/nvim:$tools/nvim-0.12.2/bin/nvim"
export LINECOST_TEST_CODE_SERVER="$tools/code-server-4.114.0"

install_debian_packages() {
  local installed
  installed=$(dpkg-query -W -f '${db:Status-Status}\n' "${debian_packages[@]}" 2>/dev/null | grep -cx installed || true)
  if [ "$installed" -lt "${#debian_packages[@]}" ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${debian_packages[@]}" >/dev/null
  fi
}

install_conda_packages() {
  local package prefix program
  mkdir -p "$tools/bin"
  for package in "${conda_packages[@]}"; do
    prefix="$tools/${package/=/-}"
    if [ ! -e "$prefix/.complete" ]; then
      rm -rf "$prefix"
      micromamba create -y -q -p "$prefix" -c conda-forge "$package"
      touch "$prefix/.complete"
    fi
    # Only the program itself goes on PATH: an environment has its own node, git and more.
    program=${package%=*}
    program=${program/helix/hx}
    ln -sf "$prefix/bin/$program" "$tools/bin/$program"
  done
}

install_gopls() {
  [ -x "$tools/gopls-$gopls_version/gopls" ] ||
    GOBIN="$tools/gopls-$gopls_version" go install "golang.org/x/tools/gopls@$gopls_version"
}

install_tools() {
  local jobs=() job
  install_debian_packages & jobs+=($!)
  install_conda_packages & jobs+=($!)
  install_gopls & jobs+=($!)
  for job in "${jobs[@]}"; do wait "$job"; done
}
