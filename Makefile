# Go and git build and test the product. The web-* targets and "agents" need Node too.

GO ?= go
PREFIX ?= $(HOME)/.local
GOLANGCI_LINT ?= golangci-lint
FUZZTIME ?= 10s
BENCH ?= .
export CGO_ENABLED = 0

.PHONY: build install demo test race lint fuzz bench agents generate web web-lint web-test web-bench clean

build:
	$(GO) build -trimpath -o bin/git-docmancer ./cmd/git-docmancer

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/git-docmancer '$(DESTDIR)$(PREFIX)/bin/'

# The main job on a made-up home.
demo: build
	@PATH='$(CURDIR)/bin':"$$PATH" sh docs/demo.sh

test:
	$(GO) test ./...

race:
	CGO_ENABLED=1 $(GO) test -race ./...

lint:
	$(GO) vet ./...
	GOOS=darwin $(GO) vet ./...
	GOOS=windows $(GO) vet ./...
	$(GOLANGCI_LINT) run

fuzz:
	@set -e; for package in $$($(GO) list ./...); do \
		for target in $$($(GO) test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			$(GO) test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

# All of them take about ten minutes. BENCH picks some, and MODEL names a model's folder.
bench: build
	$(GO) test -run '^$$' -bench '$(BENCH)' -timeout 0 ./...

# The five real agent CLIs against a mock model. Needs Linux, Node and npm.
agents: build
	cmd/git-docmancer/testdata/agents/run.sh

# What is committed, and made from other files.
generate:
	$(GO) test ./cmd/internal/web -update

cmd/web/node_modules: cmd/web/package-lock.json
	cd cmd/web && npm ci --ignore-scripts && touch node_modules

web: cmd/web/node_modules
	cd cmd/web && npm run -s build

web-lint: cmd/web/node_modules
	cd cmd/web && npm run -s lint

web-test web-bench: cmd/web/node_modules build
	cd cmd/web && npm run -s $(@:web-%=%)

clean:
	rm -rf bin
