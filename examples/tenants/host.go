package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/serialgc/serialgc"
)

const (
	maxBody = 1 << 20
	// maxTenants bounds the memory of all requests together. Others wait their turn.
	maxTenants = 256
)

type host struct {
	catalogue *serialgc.Snapshot
	config    serialgc.Config
	deadline  time.Duration
	tenants   chan struct{}
}

func newHandler(catalogue *serialgc.Snapshot, config serialgc.Config, deadline time.Duration) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /basket", host{catalogue, config, deadline, make(chan struct{}, maxTenants)})
	return http.MaxBytesHandler(mux, maxBody)
}

func (h host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var o order
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&o); err != nil {
		refuse(w, fmt.Errorf("%w: %w", errBadOrder, err))
		return
	}
	lines, err := h.fillInOwnHeap(r.Context(), o)
	if err != nil {
		refuse(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(lines) // if the client has gone, there is nobody to tell
}

// fillInOwnHeap closes the heap before it returns, so a slow client never holds one.
func (h host) fillInOwnHeap(ctx context.Context, o order) (lines []line, err error) {
	ctx, cancel := context.WithTimeout(ctx, h.deadline)
	defer cancel()
	select {
	case h.tenants <- struct{}{}:
		defer func() { <-h.tenants }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	heap, err := h.catalogue.New(h.config)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, heap.Close()) }()
	err = heap.DoContext(ctx, func(m *serialgc.Mutator) (err error) {
		lines, err = fill(m, o)
		return err
	})
	return lines, err
}

func refuse(w http.ResponseWriter, err error) {
	switch _, tooLong := errors.AsType[*http.MaxBytesError](err); {
	case tooLong:
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
	case errors.Is(err, errBadOrder):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, errNoBasket):
		http.Error(w, err.Error(), http.StatusNotFound)
	case errors.Is(err, serialgc.ErrOutOfMemory):
		http.Error(w, "the request passed its memory limit; lower the budget", http.StatusUnprocessableEntity)
	case errors.Is(err, context.DeadlineExceeded):
		http.Error(w, "the request passed its deadline; lower the budget, or try again", http.StatusServiceUnavailable)
	default:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
