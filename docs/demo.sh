#!/bin/sh
# Runs the main job on a made-up home, in which three agents each know a part of
# one project. Your own home is not read or written. With a folder as its
# argument, it builds the home there and leaves it for you to explore.
set -eu

if [ $# -gt 0 ]; then
	mkdir "$1"
	home=$(cd "$1" && pwd -P)
else
	home=$(cd "$(mktemp -d)" && pwd -P)
	trap 'rm -rf "$home"' EXIT
fi
project=$home/shop-api

inside() { env -i HOME="$home" PATH="$PATH" TERM="${TERM:-dumb}" GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat "$@"; }
put() { mkdir -p "$(dirname "$1")" && cat >"$1"; }
run() {
	printf '\n$ %s\n' "$1"
	inside sh -c "$1"
}

put "$project/AGENTS.md" <<EOF
# shop-api

- Use pnpm, never npm: npm rewrites the lockfile.
- Store money as integer cents.
- The API listens on port 8080.
EOF
put "$project/CLAUDE.md" <<EOF
- The API listens on port 3000.
- Run the tests before every commit.
EOF
put "$project/.cursor/rules/sql.mdc" <<EOF
---
globs: src/db/*.ts
---
- Every query must name its columns.
- Store money as integer cents.
EOF
put "$home/.claude/CLAUDE.md" <<EOF
- I am a backend developer in Lisbon.
- I prefer small commits with the reason in the body.
EOF
put "$home/.codex/sessions/2026/03/09/rollout-2026-03-09T10-00-00-0199c0de-0000-7000-8000-000000000001.jsonl" <<EOF
{"timestamp":"2026-03-09T10:00:00Z","type":"session_meta","payload":{"id":"0199c0de-0000-7000-8000-000000000001","cwd":"$project"}}
{"timestamp":"2026-03-09T10:00:05Z","type":"event_msg","payload":{"type":"user_message","message":"Heroku, Fly.io or Railway for the API?"}}
{"timestamp":"2026-03-09T10:00:20Z","type":"event_msg","payload":{"type":"agent_message","message":"I would choose Railway: each pull request gets its own preview, at half of Heroku's price. Fly.io would need a Dockerfile."}}
{"timestamp":"2026-03-09T10:01:00Z","type":"event_msg","payload":{"type":"user_message","message":"Agreed. The staging database password is hunter2-x91."}}
EOF
put "$home/.claude/projects/$(printf %s "$project" | tr -c 'A-Za-z0-9' -)/memory/deploy.md" <<EOF
---
name: Deploy the API on Railway
description: Where the API runs
type: project
---
We moved from Heroku to Railway in March. Production deploys need a tagged release.
EOF

cd "$project"
inside git init -q -b main
inside git add -A
inside git -c user.name=Demo -c user.email=demo@example.com commit -q -m 'Start the shop'

run 'git docmancer harvest'
run 'git docmancer ask "Why did we choose Railway?"'
run 'git docmancer list'
run 'git -C ~/.docmancer/tree log --graph --oneline'
