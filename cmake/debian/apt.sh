# shellcheck shell=bash
# Functions for the scripts that get their tools through apt.

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# install_packages PACKAGE...: needs neither root nor the network if all are there.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This script needs apt. docs/building.md lists what to install on other systems." >&2
    return 1
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  # A broken third-party source fails the update, and need not stop the installation.
  as_root apt-get -qq update || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -oDPkg::Lock::Timeout=600 -oAcquire::Retries=3 \
    install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the Debian mirror that apt uses, and nothing on another distribution.
# shellcheck disable=SC2016
debian_mirror() {
  # apt knows who publishes a source only once it has fetched the lists.
  [ -n "$(apt-get indextargets --format '$(SITE)')" ] || as_root apt-get -qq update >&2
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# unpack_packages FOLDER SUITE PACKAGE...
# Unpacks packages of another Debian suite, with the libraries that they need, and changes nothing in the system.
unpack_packages() {
  local root=$1 suite=$2 state=$1/.apt mirror deb
  shift 2
  mirror=$(debian_mirror)
  if [ -z "$mirror" ]; then
    echo "apt has no Debian mirror to take $* from." >&2
    return 1
  fi
  echo "Unpacking $* from Debian $suite into $root"
  rm -rf "$root"
  mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
  touch "$state/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$state/sources.list"
  local apt=(apt-get -qq -oDir::Etc::SourceList="$state/sources.list" -oDir::Etc::SourceParts=-
    -oDir::State::Lists="$state/lists" -oDir::State::status="$state/status" -oDir::Cache="$state/cache"
    -oAPT::Sandbox::User="$(id -un)" -oDebug::NoLocking=1 -oAcquire::Retries=3 -oAcquire::Languages=none)
  "${apt[@]}" update --error-on=any
  "${apt[@]}" install -y --download-only --no-install-recommends "$@"
  for deb in "$state"/cache/archives/*.deb; do
    case ${deb##*/} in
      # Code is compiled against this system's C and C++ headers, and linked by its tools.
      libc6-dev_* | libc-dev-* | linux-libc-dev_* | libstdc++-*-dev_* | libgcc-*-dev_* | binutils* | lib*san[0-9]*) ;;
      libobjc* | lib32* | libc6-i386_* | libc-gconv* | python3* | libpython3*) ;;
      *) dpkg-deb -x "$deb" "$root" ;;
    esac
  done
  rm -rf "$state"
}
