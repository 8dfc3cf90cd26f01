// Cache serves JSON documents from a serialgc heap, where each is a tree of
// objects. When the heap fills, the documents used longest ago are evicted.
//
//	go run ./examples/cache -Xmx64m -Xlog:gc
//	curl -X PUT -d '{"name": "Ada"}' http://127.0.0.1:8080/documents/ada
//	curl http://127.0.0.1:8080/documents/ada
//	curl -X DELETE http://127.0.0.1:8080/documents/ada
//	curl http://127.0.0.1:8080/stats
//
// A key has at most 256 bytes. A document has at most 1 MB of text and 64 levels,
// and may take a sixteenth of the heap. It comes back as encoding/json would write
// it, with its members sorted, but with every number as it was sent. There is no
// authentication, so think before giving -listen an address other than loopback.
//
// Read document.go for the objects, cache.go for sharing and eviction, and
// server.go for the HTTP around them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

const usage = `usage: cache [-listen HOST:PORT] [heap flags, such as -Xmx64m -Xlog:gc]
The default address is ` + defaultAddress

const defaultAddress = "127.0.0.1:8080"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait
	switch err := run(ctx, os.Args[1:], os.Stderr); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Println(usage)
	case errors.Is(err, gclog.ErrHelp):
		fmt.Print(gclog.Help())
	case err != nil:
		fmt.Fprintln(os.Stderr, "cache:", err)
		os.Exit(1)
	}
}

// run serves until ctx is done.
func run(ctx context.Context, args []string, stderr io.Writer) (err error) {
	address, config, err := parseArguments(args)
	if err != nil {
		return err
	}
	for _, warning := range config.Warnings() {
		fmt.Fprintln(stderr, "cache: warning:", warning)
	}
	heap, err := serialgc.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, heap.Close()) }()
	c, err := newCache(heap)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with -listen", err)
	}
	fmt.Fprintf(stderr, "cache: listening on http://%s\n", listener.Addr())
	return serve(ctx, listener, c)
}

func parseArguments(args []string) (address string, config serialgc.Config, err error) {
	var own, heapFlags []string
	for _, arg := range args {
		if strings.HasPrefix(arg, "-X") || strings.HasPrefix(arg, "-verbose:") || strings.HasPrefix(arg, "@") {
			heapFlags = append(heapFlags, arg)
		} else {
			own = append(own, arg)
		}
	}
	flags := flag.NewFlagSet("cache", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&address, "listen", defaultAddress, "")
	if err = flags.Parse(own); err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	if err != nil {
		return "", config, fmt.Errorf("%w\n%s", err, usage)
	}
	config, err = serialgc.ParseFlagsWithEnv(heapFlags...)
	return address, config, err
}
