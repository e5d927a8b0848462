# shellcheck shell=sh
# What host, test and install-pi share. They set $checkout, and source this file.
: "${checkout:?}"

# Vosk's library needs libatomic on a Pi.
# shellcheck disable=SC2034
RUN_PACKAGES="libportaudio2 libatomic1 espeak-ng"

# ONNX Runtime, which Piper runs on, reports to its makers unless it is told not to.
export ORT_DISABLE_TELEMETRY=1

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "${0##*/}: $*"
    exit 2
}

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    else
        has sudo || fail "there is no sudo. As root, run this, and then try again: $*"
        sudo "$@"
    fi
}

# Installs those of the named Debian packages that are missing.
system_packages() {
    missing=
    for package; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    say "Installing system packages:$missing"
    [ "$(id -u)" = 0 ] || has sudo || fail "there is no sudo. As root, run: apt-get install$missing"
    # One dead source fails the update, though the others may hold all that is needed.
    as_root apt-get update -qq >&2 || true
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $missing >&2 ||
        fail "apt could not install$missing. Is there a network?"
}

# Prints a Python that can make a venv. pocketsphinx has wheels up to 3.13, so a later one is the last choice.
find_python() {
    for newest in 13 99; do
        for name in python3 python3.13 python3.12 python3.11 /usr/bin/python3; do
            "$name" -c "import ensurepip, sys; assert (3, 11) <= sys.version_info[:2] <= (3, $newest); print(sys.executable)" \
                2>/dev/null && return
        done
    done
    return 1
}

make_venv() {
    say "Making $1"
    if ! find_python >/dev/null && has apt-get; then
        system_packages python3 python3-venv
    fi
    python=$(find_python) || fail "Python 3.11 or later is needed, with its venv module. Install it, and try again."
    "$python" -m venv --clear "$1" || fail "$1 could not be made."
}

# pip_install VENV ARGUMENTS...
pip_install() {
    venv_python=$1/bin/python
    shift
    "$venv_python" -m pip install --quiet --disable-pip-version-check --use-pep517 "$@" >&2 ||
        fail "pip failed; its message is above. This step needs a network. Mend the cause, and try again."
}

# set_up LOCK PACKAGES...: the system packages, and the checkout's .venv with all that LOCK names.
set_up() {
    lock=$1 venv=$checkout/.venv
    shift
    if has apt-get; then
        system_packages "$@"
    fi
    # A venv survives neither a move nor the loss of its Python.
    made_in=$(cat "$venv/made-in" 2>/dev/null) || made_in=$checkout
    if [ "$made_in" != "$checkout" ] || [ ! -x "$venv/bin/python" ] || [ ! -e "$venv/bin/pip" ]; then
        make_venv "$venv"
    fi
    wanted=$(cat "$checkout/$lock" "$checkout/pyproject.toml" | cksum)
    [ "$(cat "$venv/$lock.done" 2>/dev/null)" != "$wanted" ] || return 0

    has apt-get || say "There is no apt here, so install these yourself (the names are Debian's): $*
On macOS the Python packages bring their own libraries. To see what is missing: .venv/bin/narrator doctor"
    say "Installing the Python packages of $lock"
    printf '%s\n' "$checkout" >"$venv/made-in"
    rm -f "$venv/$lock.done"
    pip_install "$venv" --require-hashes --requirement "$checkout/$lock"
    pip_install "$venv" --no-deps --editable "$checkout"
    printf '%s\n' "$wanted" >"$venv/$lock.done"
}
