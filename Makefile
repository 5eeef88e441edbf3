# Go is all that build, install and test need.
TESTFLAGS ?=

.PHONY: build install test lint demo

build:
	CGO_ENABLED=0 go build -trimpath -o bin/fairtrial ./cmd/fairtrial

install:
	CGO_ENABLED=0 go install -trimpath ./cmd/fairtrial

test:
	go test -timeout 60m $(TESTFLAGS) ./...

lint:
	go vet ./...
	golangci-lint run ./...

demo: build
	scripts/demo.sh
