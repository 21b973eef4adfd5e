.PHONY: build test test-go test-js lint bench

build:
	go build -o bin/linecost ./cmd/linecost

test: test-go test-js

# The race detector needs a C compiler.
RACE := $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

test-go:
	go test $(RACE) -timeout 30m ./...

test-js:
ifneq ($(wildcard node_modules),)
	npm test
else ifeq ($(LINECOST_TEST_ALL),1)
	$(error the JavaScript tests need `npm ci`, and LINECOST_TEST_ALL=1 forbids skipping them)
else
	@echo 'Skipping the JavaScript tests: run `npm ci` first.'
endif

lint:
	go vet ./...
	golangci-lint run
	npm run lint
	npm run typecheck
	editors/nvim/scripts/lint.sh

# One package at a time, so that benchmarks do not disturb each other.
bench:
	go test -p 1 -run '^$$' -bench . -benchtime 7x ./profiling ./lsp
