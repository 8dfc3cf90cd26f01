// Tenants gives each HTTP request a heap of its own, with its own limit and deadline.
// All start from one snapshot of a product catalogue, whose memory they share.
//
// A request asks for the fewest products that spend a budget exactly, and may first
// set prices of its own, which no other request sees. Amounts are cents.
//
//	go run ./examples/tenants -limit 8 -deadline 1s
//	curl -d '{"budget": 2500}' http://127.0.0.1:8080/basket
//	curl -d '{"budget": 50, "prices": {"product-7": 25}}' http://127.0.0.1:8080/basket
//	curl -d '{"budget": 100000000}' http://127.0.0.1:8080/basket  # 422: past the limit
//	curl -d '{"budget": 150000}' http://127.0.0.1:8080/basket     # 503: past the deadline
//
// There is no authentication, so think before giving -listen an address other than loopback.
//
// Read catalogue.go for the snapshot, host.go for the heap of each request, and
// basket.go for the work done in it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/serialgc/serialgc"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the `HOST:PORT` to serve on")
	products := flag.Int("products", 100_000, "the size of the catalogue")
	limit := flag.Int64("limit", 8, "the `MB` that a request may use, on top of the catalogue")
	deadline := flag.Duration("deadline", time.Second, "the time that a request may take")
	flag.Parse()
	if flag.NArg() > 0 || *products <= 0 || *limit <= 0 || *limit > 32<<10 || *deadline <= 0 {
		fmt.Fprintln(os.Stderr, "tenants: give only flags, with positive values and a -limit of at most 32768")
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*address, *products, serialgc.Config{MaxHeapSize: *limit << 20}, *deadline); err != nil {
		fmt.Fprintln(os.Stderr, "tenants:", err)
		os.Exit(1)
	}
}

func run(address string, products int, config serialgc.Config, deadline time.Duration) (err error) {
	snapshot, err := newCatalogue(products)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, snapshot.Close()) }()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with -listen", err)
	}
	fmt.Fprintf(os.Stderr, "tenants: sharing %d KB on http://%s\n", snapshot.Size()>>10, listener.Addr())
	const transfer = 10 * time.Second // for reading a request, and for answering it
	server := &http.Server{
		Handler:     newHandler(snapshot, config, deadline),
		ReadTimeout: transfer, WriteTimeout: deadline + 2*transfer,
	}
	return server.Serve(listener)
}
