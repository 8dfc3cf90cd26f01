package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/serialgc/serialgc"
)

type client struct {
	t      *testing.T
	server *httptest.Server
}

func start(t *testing.T, limit int64, deadline time.Duration) client {
	t.Helper()
	catalogue, err := newCatalogue(20_000)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(newHandler(catalogue, serialgc.Config{MaxHeapSize: limit}, deadline))
	t.Cleanup(func() {
		server.Close()
		if err := catalogue.Close(); err != nil {
			t.Error(err)
		}
	})
	return client{t, server}
}

func (c client) expect(status int, body string) []byte {
	c.t.Helper()
	response, err := c.server.Client().Post(c.server.URL+"/basket", "application/json", strings.NewReader(body))
	if err != nil {
		c.t.Error(err)
		return nil
	}
	answer, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil || response.StatusCode != status {
		c.t.Errorf("%.80s gave %d %.200q and error %v, want %d", body, response.StatusCode, answer, err, status)
	}
	return answer
}

func (c client) expectBasket(body string, want ...line) {
	c.t.Helper()
	var got []line
	err := json.Unmarshal(c.expect(http.StatusOK, body), &got)
	slices.SortFunc(got, func(a, b line) int { return strings.Compare(a.Name, b.Name) })
	if err != nil || !slices.Equal(got, want) {
		c.t.Errorf("%s gave %v and error %v, want %v", body, got, err, want)
	}
}

// expectOwnPrices relies on the catalogue having nothing under 100 cents.
func (c client) expectOwnPrices(tenant int) {
	c.t.Helper()
	name := fmt.Sprint("product-", tenant)
	c.expectBasket(fmt.Sprintf(`{"budget": 10, "prices": {%q: 5}}`, name), line{name, 5}, line{name, 5})
	c.expect(http.StatusNotFound, `{"budget": 10}`)
}

func TestBasketHasTheFewestProducts(t *testing.T) {
	// Taking the dearest first would give 40, 10 and 10.
	start(t, 2<<20, time.Minute).expectBasket(`{"budget": 60, "prices": {"product-1": 10, "product-2": 30, "product-3": 40}}`,
		line{"product-2", 30}, line{"product-2", 30})
}

func TestRequestsSeeOnlyTheirOwnPrices(t *testing.T) {
	c := start(t, 2<<20, time.Minute)
	var wg sync.WaitGroup
	for tenant := range 32 {
		wg.Go(func() { c.expectOwnPrices(tenant) })
	}
	wg.Wait()
}

func TestRunawayRequestHarmsNoOther(t *testing.T) {
	for _, tc := range []struct {
		name     string
		limit    int64
		deadline time.Duration
		status   int
	}{
		{"past the limit", 2 << 20, time.Minute, http.StatusUnprocessableEntity},
		{"past the deadline", 64 << 20, 2 * time.Second, http.StatusServiceUnavailable},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := start(t, tc.limit, tc.deadline)
			var wg sync.WaitGroup
			// This takes at least 4 MB, a little at a time, and billions of steps.
			wg.Go(func() { c.expect(tc.status, `{"budget": 250000, "prices": {"product-0": 1}}`) })
			wg.Go(func() { c.expectOwnPrices(1) })
			wg.Wait()
			c.expectOwnPrices(2)
		})
	}
}

func TestBadOrdersAreRefused(t *testing.T) {
	c := start(t, 2<<20, time.Minute)
	for _, body := range []string{
		``, `{}`, `{"budget": -1}`, `{"budget": 9223372036854775807}`, `{"budget": 1, "price": {}}`,
		`{"budget": 1, "prices": {"nothing": 1}}`, `{"budget": 1, "prices": {"product-1": 0}}`,
	} {
		c.expect(http.StatusBadRequest, body)
	}
	c.expect(http.StatusRequestEntityTooLarge, strings.Repeat(" ", maxBody+1))
}
