# shellcheck shell=bash
# The Debian and Ubuntu packages behind each job of `dev`, and how they get installed.

packages_for() {
  case $1 in
    build)
      echo g++ cmake ninja-build ccache pkgconf libasio-dev libflatbuffers-dev \
        flatbuffers-compiler libfmt-dev liblua5.4-dev libsodium-dev libzstd-dev \
        zlib1g-dev libxxhash-dev libcli11-dev nlohmann-json3-dev libpugixml-dev libncurses-dev \
        libhttp-parser-dev libicu-dev libtomlplusplus-dev prometheus-cpp-dev libmpfr-dev \
        libpq-dev libsqlite3-dev libssl-dev libwslay-dev
      ;;
    test) echo git libgtest-dev libgmock-dev ncurses-base python3-minimal libpython3-stdlib ;;
    # Node and Chromium often come from elsewhere, and then clash with these.
    web) echo emscripten "$(command -v npm >/dev/null || echo npm ca-certificates)" ;;
    browser) echo fonts-dejavu-core "$(command -v "${CHROMIUM:-chromium}" >/dev/null || echo chromium)" ;;
    postgres) echo postgresql ;;
    package) echo git dpkg-dev file ;;
    bench) echo libchipmunk-dev ;;
    lint) echo git clang-19 clang-tidy-19 clang-tools-19 clang-format-19 lua-check shellcheck ;;
    fuzz) echo clang-19 libclang-rt-19-dev llvm-19 ;; # llvm-19 has the symbolizer for stack traces.
    portability) echo clang-19 libc++-19-dev libc++abi-19-dev g++-aarch64-linux-gnu qemu-user ;;
  esac
}

# Prints the command prefix that can install packages here, or fails when there is none.
installer() {
  if ((EUID == 0)); then
    echo env
  elif ! command -v sudo >/dev/null; then
    return 1
  elif sudo -n true 2>/dev/null || { [[ -t 0 && -t 2 ]] && sudo -v; }; then
    echo sudo -n env
  else
    return 1
  fi
}

# need JOB...: installs what the jobs lack.
need() {
  local job package prefix wanted=() missing=()
  for job; do
    read -r -a packages <<<"$(packages_for "$job")"
    wanted+=("${packages[@]}")
  done
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "this system has no apt; if the build fails, install its equivalents of: ${wanted[*]}"
    return
  fi
  for package in "${wanted[@]}"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! prefix=$(installer); then
    say "packages are missing, and you may not install them. Have an administrator run:"
    echo "  apt-get install --no-install-recommends ${missing[*]}" >&2
    exit 1
  fi
  say "installing ${missing[*]}"
  local apt
  read -r -a apt <<<"$prefix DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120"
  "${apt[@]}" update >&2 </dev/null || say "could not refresh the package lists; trying the old ones"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null </dev/null
}
