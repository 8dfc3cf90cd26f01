package waits

import (
	"sync"
	"time"

	gc "github.com/serialgc/serialgc"
	. "github.com/serialgc/serialgc/vet/testdata/helper"
)

func direct(m *gc.Mutator, c chan int, lock *sync.Mutex, all *sync.WaitGroup) {
	c <- 1                  // want: a send on a channel can wait
	<-c                     // want: a receive
	lock.Lock()             // want: or use a serialgc.Mutex
	all.Wait()              // want: sync.WaitGroup.Wait can wait
	time.Sleep(time.Second) // want: put it inside Blocking
	Nap()                   // want: helper.Nap can wait (helper.Nap -> time.Sleep)
	for range c {           // want: a receive
	}
	select { // want: a select
	case <-c:
	case c <- 1:
	}
}

func allowed(m *gc.Mutator, c chan int, lock *sync.Mutex) {
	m.Blocking(func() { <-c })
	m.Blocking(lock.Lock)
	Wait(m, Nap)
	go Nap()
	lock.Unlock()
	select {
	case <-c:
	default:
	}
}

type server struct {
	m    *gc.Mutator
	heap *gc.Heap
	jobs chan int
}

func (s *server) next() int { return <-s.jobs }

func (s *server) work() {
	N.Value.Set(s.m, Ref{}, int64(s.next())) // want: server.next can wait
}

func (s *server) outside() {
	for range s.jobs {
		_ = s.heap.Do(func(m *gc.Mutator) error { N.New(m); return nil })
	}
}

func throughAnInterface(m *gc.Mutator, lock sync.Locker) {
	lock.Lock() // want: sync.Locker.Lock can wait
}
