# shellcheck shell=bash
# Sourced by the other scripts: moves to the project's root, and defines `need`.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

if ! command -v cargo >/dev/null; then
    echo "Sonorama needs Rust 1.95 or newer. Install it from https://rustup.rs and try again." >&2
    exit 1
fi

# What it takes to build, to draw with no GPU, and to open a window on X11.
# shellcheck disable=SC2034
RUNNING=(build-essential pkg-config libasound2-dev libvulkan1 mesa-vulkan-drivers
    libxkbcommon-x11-0 libxcursor1 libxi6)

# Installs those of the named Debian packages that are lacking. Without apt it only names them.
need() {
    if ! command -v apt-get >/dev/null; then
        if [[ $(uname) == Linux ]]; then
            echo "If this fails, install your system's equivalents of these Debian packages: $*"
        fi
        return
    fi
    local package lacking=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query --show --showformat '${db:Status-Status} ' "$package" 2>/dev/null) != installed* ]]; then
            lacking+=("$package")
        fi
    done
    ((${#lacking[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing these system packages with apt: ${lacking[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${lacking[@]}" >/dev/null
}

# Mesa's Vulkan driver complains on stderr where this is not set.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
