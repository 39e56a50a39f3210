# Shared by the per-agent scripts, which all take:
#
#   AGENT.sh CLI HOME PROJECT OUT [arguments for the CLI...]
#
# Sourcing this file restarts the calling script with an empty environment in new
# network, mount and process namespaces (loopback only), and starts the mock model.
# The caller then has $HOME, $OUT, $MOCK_URL and run_agent. README.md lists the variables.
set -euo pipefail

die() { echo "${0##*/}: $*" >&2; exit 2; }
E2E_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

if [ "${1:-}" != --isolated ]; then
  [ $# -ge 4 ] || die "usage: ${0##*/} CLI HOME PROJECT OUT [arguments for the CLI...]"
  [ -f "$1" ] && [ -x "$1" ] || die "not an executable file: $1"
  [ -d "$3" ] || die "no such project directory: $3"
  node=$(command -v node) || die "node is needed for the mock model"
  ip=$(PATH=$PATH:/usr/sbin:/sbin command -v ip) || die "ip (iproute2) is needed"
  cli=$(realpath -s "$1") home=$(realpath -m "$2") project=$(realpath -s "$3") out=$(realpath -m "$4")
  for real in "${HOME:-/}" "$(getent passwd "$(id -u)" | cut -d: -f6)"; do
    [ "$home" != "$(realpath -m "${real:-/}")" ] || die "HOME must be a scratch directory, not your own"
  done
  mkdir -p "$home" "$out"
  rm -f "$out"/request*.json "$out"/{port,access.log}
  user_namespace=()
  [ "$(id -u)" = 0 ] || user_namespace=(--map-root-user)
  exec env -i HOME="$home" LANG=C.UTF-8 TERM=xterm-256color SHELL=/bin/bash \
    PATH="${E2E_PATH:+$E2E_PATH:}$(dirname "$node"):/usr/bin:/bin" \
    E2E_SCRIPT="${E2E_SCRIPT:+$(realpath "$E2E_SCRIPT")}" E2E_ENV="${E2E_ENV:-}" \
    E2E_TIMEOUT="${E2E_TIMEOUT:-120}" E2E_LINGER="${E2E_LINGER:-0}" \
    "$(command -v unshare)" "${user_namespace[@]}" --net --pid --fork --kill-child --mount-proc \
    "$BASH" "$(realpath "$0")" --isolated "$ip" "$cli" "$project" "$out" "${@:5}"
fi

[ $$ = 1 ] || die "--isolated is for this script's own use"
"$2" link set lo up
CLI=$3 PROJECT=$4 OUT=$5
shift 5

node "$E2E_DIR/mock-model.mjs" "$OUT" ${E2E_SCRIPT:+"$E2E_SCRIPT"} </dev/null &
for _ in $(seq 200); do [ -s "$OUT/port" ] && break; sleep 0.05; done
[ -s "$OUT/port" ] || die "the mock model did not start"
MOCK_URL=http://127.0.0.1:$(cat "$OUT/port")

# Runs the CLI in the project and exits with its status. The mock, and anything the
# CLI left behind, ends with the process namespace.
run_agent() {
  local status=0 extra_env
  read -ra extra_env <<<"$E2E_ENV"
  cd "$PROJECT"
  [ -t 0 ] && [ -t 1 ] || exec </dev/null
  timeout --foreground -k 5 "$E2E_TIMEOUT" env "${extra_env[@]}" "$CLI" "$@" || status=$?
  sleep "$E2E_LINGER"
  exit "$status"
}
