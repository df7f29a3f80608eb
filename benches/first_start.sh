#!/usr/bin/env bash
# Times the README's first command in fresh clones: of the last commit, and of release 0.1.
# Downloads are not timed. It takes about five minutes, and nothing else should be running.
#
#     benches/first_start.sh [COMMIT [BASELINE]]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset CARGO_TARGET_DIR RUSTC_WRAPPER
export NOUGHTS_HOME=$scratch/home LC_NUMERIC=C

# Sets `wall`. With no input, the game ends once it has shown its board.
measure() {
    local clone user system TIMEFORMAT='%R %U %S'
    clone=$(mktemp -d "$scratch/clone.XXXXXX")
    git clone --quiet --no-checkout "$root" "$clone"
    cd "$clone"
    git checkout --quiet "$(git -C "$root" rev-parse "$1")"
    cargo fetch --quiet --locked
    { time cargo run --release -- play </dev/null >"$scratch/log" 2>&1 || true; } 2>"$scratch/time"
    grep -q '^Type a move' "$scratch/log" || { cat "$scratch/log" >&2 && exit 1; }
    read -r wall user system <"$scratch/time"
    printf '%s: first board after %.0f s; CPU time %.0f s user, %.0f s system\n' "$1" "$wall" "$user" "$system"
}

measure "${1:-HEAD}"
ours=$wall
measure "${2:-fc6b7e5}"
awk "BEGIN { printf \"%.0f%% of the baseline's time (target: at most 70%%)\n\", 100 * $ours / $wall }"
