# docker build -t ddrun .
# docker run --rm --user "$(id -u)" -v "$PWD:/project" -e WAREHOUSE_URL ddrun load --all
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The embedded DuckDB is a C++ library.
RUN CGO_ENABLED=1 go build -trimpath -ldflags="-s -w" -o /ddrun ./cmd/ddrun

# This image has the C++ runtime, CA certificates and time zones, and no shell.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /ddrun /usr/local/bin/ddrun
WORKDIR /project
ENTRYPOINT ["ddrun"]
CMD ["--help"]
