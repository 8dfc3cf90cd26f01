package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

var handles = serialgc.DefineHandle[int]()

// holdings each add one thing to a heap, and return what finds it and removes it.
var holdings = []struct {
	name string
	add  func(*serialgc.Mutator) (remove func())
}{
	{"Persistent", func(m *serialgc.Mutator) func() {
		root := serialgc.Persist(m, serialgc.Strings.New(m, ""))
		return func() { root.Get(m); root.Release(m) }
	}},
	{"Stack", func(m *serialgc.Mutator) func() {
		stack := serialgc.NewStack(m, 1)
		return func() { stack.Use(m); stack.Release() }
	}},
	{"Handle", func(m *serialgc.Mutator) func() {
		root := serialgc.Keep(m, handles.New(m, 1))
		return func() { handles.Get(m, root.Get(m)); root.Set(m, serialgc.Ref[serialgc.Handle[int]]{}) }
	}},
	{"Cleaner", func(m *serialgc.Mutator) func() {
		root := serialgc.Keep(m, serialgc.Strings.New(m, ""))
		cleaner := serialgc.AddCleaner(m, root.Get(m), func(*serialgc.Mutator) error { return nil })
		return func() { cleaner.Stop() }
	}},
	{"Charge", func(m *serialgc.Mutator) func() {
		root := serialgc.Keep(m, serialgc.Charge(m, serialgc.Strings.New(m, ""), 100))
		return func() { root.Set(m, serialgc.Ref[serialgc.String]{}) }
	}},
	{"Subscribe", func(m *serialgc.Mutator) func() { return m.Heap().Subscribe(func(gclog.Event) {}) }},
}

var orders = []struct {
	name    string
	arrange func([]func())
}{
	{"oldest", func([]func()) {}},
	{"newest", slices.Reverse[[]func()]},
	{"random", func(s []func()) { rand.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] }) }},
}

// forEachCount reports the time for each item, which should not grow with their number.
func forEachCount(b *testing.B, name string, use func(heap *serialgc.Heap, count int) error) {
	for _, count := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
			for b.Loop() {
				heap, err := serialgc.New(serialgc.Config{MaxHeapSize: 1 << 30})
				if err != nil {
					b.Fatal(err)
				}
				if err := errors.Join(use(heap, count), heap.Close()); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/op")
		})
	}
}

func BenchmarkAddFindAndRemove(b *testing.B) {
	for _, holding := range holdings {
		for _, order := range orders {
			forEachCount(b, holding.name+"/"+order.name, func(heap *serialgc.Heap, count int) error {
				return heap.Do(func(m *serialgc.Mutator) error {
					removers := make([]func(), count)
					for i := range removers {
						removers[i] = holding.add(m)
					}
					order.arrange(removers)
					for _, remove := range removers {
						remove()
					}
					m.CollectFull()
					return nil
				})
			})
		}
	}
}

func BenchmarkCrowd(b *testing.B) {
	forEachCount(b, "Do", func(heap *serialgc.Heap, count int) error {
		var inside, all sync.WaitGroup
		inside.Add(count)
		errs := make([]error, count)
		for i := range errs {
			all.Go(func() {
				errs[i] = heap.Do(func(m *serialgc.Mutator) error {
					serialgc.Keep(m, serialgc.Strings.New(m, ""))
					m.Blocking(func() { inside.Done(); inside.Wait() })
					return nil
				})
			})
		}
		all.Wait()
		return errors.Join(errs...)
	})
}
