#!/usr/bin/env bash
# Measures one peer on the benchmark's workload, in a network namespace that has
# only loopback and with a cleared environment. Linux only; see docs/performance.md.
#
#   run.sh inspect VENV streamed|whole
#   run.sh promptfoo NPM_PREFIX built-in|custom
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
bench=$here/../../bin/bench
[[ -x $bench ]] || { echo "build the benchmark first: make bin/bench" >&2; exit 2; }

case "${1-} $#" in
"inspect 3")
  peer=("$(realpath "$2")/bin/python" "$here/inspect_run.py" "$3")
  ;;
"promptfoo 3")
  modules=$(realpath "$2")/node_modules
  # promptfoo reports that telemetry is off, by telemetry. Take that call out of this copy.
  find "$modules/promptfoo/dist/src" -maxdepth 1 -name '*js' \
    -exec sed -i '/this\.sendEvent("feature_used", { feature: "telemetry disabled" });/d' {} +
  if grep -rq --include='*js' 'sendEvent(.*telemetry disabled' "$modules/promptfoo/dist/src"; then
    echo "this version of promptfoo makes that call in another way; update $0" >&2
    exit 1
  fi
  peer=(env PROMPTFOO_DISABLE_TELEMETRY=1 PROMPTFOO_DISABLE_UPDATE=1 PROMPTFOO_DISABLE_SHARING=1 PROMPTFOO_DISABLE_REMOTE_GENERATION=1
    "$(command -v node)" "$modules/.bin/promptfoo" eval --config "$here/promptfoo-$3.mjs"
    --max-concurrency 64 --no-cache --no-table --no-progress-bar)
  ;;
*)
  echo "usage: $0 inspect VENV streamed|whole, or $0 promptfoo NPM_PREFIX built-in|custom" >&2
  exit 2
  ;;
esac

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cd "$home"
unshare --net --map-root-user sh -c 'ip link set lo up && exec "$@"' sh \
  env -i HOME="$home" PATH=/usr/bin:/bin "$bench" with "${peer[@]}"
