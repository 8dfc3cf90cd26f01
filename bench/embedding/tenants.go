//go:build linux

package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/serialgc/serialgc"
)

const (
	smallBase = 35 * mb
	hugeBase  = 1024 * mb
)

var tenantConfig = serialgc.Config{MaxHeapSize: 32 * mb}

// procBytes returns a size that a file of /proc/self gives in kB.
func procBytes(file, key string) (bytes int) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile("/proc/self/"+file))), "\n"+key+":")
	must(fmt.Sscan(rest, &bytes))
	return bytes * kb
}

// memoryUse gives the page tables too, since PSS leaves them out.
func memoryUse() (pss, pageTables int) {
	debug.FreeOSMemory()
	return procBytes("smaps_rollup", "Pss"), procBytes("status", "VmPTE")
}

// tenantMemory returns what a base and n tenants add to the process, once each has been used.
func tenantMemory(n int, use func(i int, tenant *serialgc.Heap)) (pss, pageTables float64) {
	pssBefore, tablesBefore := memoryUse()
	snapshot, tenants := graphSnapshot(smallBase), make([]*serialgc.Heap, n)
	for i := range tenants {
		tenants[i] = must(snapshot.New(tenantConfig))
		use(i, tenants[i])
	}
	// PSS counts a shared page only once it is mapped in, so one tenant reads the whole base.
	query(tenants[0], 0, itemsIn(smallBase))
	pssAfter, tablesAfter := memoryUse()
	for _, h := range tenants {
		check(h.Close())
	}
	check(snapshot.Close())
	return float64(pssAfter - pssBefore), float64(tablesAfter - tablesBefore)
}

func changeTen(seed int, tenant *serialgc.Heap) {
	update(tenant, uint64(seed), 10, itemsIn(smallBase))
	do(tenant, (*serialgc.Mutator).CollectFull)
}

func busyTenants() result {
	pss, tables := tenantMemory(400, changeTen)
	return result{fmt.Sprintf("%.1f MB with the base; %.1f MB of page tables besides", pss/mb, tables/mb), pss < 150*mb}
}

func idleTenants() result {
	const n = 10_000
	pss, tables := tenantMemory(n, func(i int, tenant *serialgc.Heap) {
		i %= itemsIn(smallBase)
		query(tenant, i, i+1)
	})
	return result{fmt.Sprintf("%.1f KB with a share of the base; %.1f KB of page tables besides", pss/n/kb, tables/n/kb), pss/n < 64*kb}
}

func tenantCreation() result {
	each := func(create func(serialgc.Config) (*serialgc.Heap, error)) func() time.Duration {
		const times = 200
		return func() (total time.Duration) {
			for range times {
				var h *serialgc.Heap
				total += timed(func() { h = must(create(tenantConfig)) })
				check(h.Close())
			}
			return total / times
		}
	}
	from := func(bytes int) result {
		snapshot := graphSnapshot(bytes)
		defer func() { check(snapshot.Close()) }()
		return alternate(21, 3, each(snapshot.New), each(serialgc.New))
	}
	return both("35 MB", from(smallBase), "1 GB", from(hugeBase))
}

func tenantPause() result {
	snapshot := graphSnapshot(smallBase)
	defer func() { check(snapshot.Close()) }()
	pause := func(h *serialgc.Heap) func() time.Duration {
		return func() time.Duration {
			return timed(func() { do(h, (*serialgc.Mutator).CollectFull) })
		}
	}
	with := func(bytes int) result {
		tenant, alone := must(snapshot.New(tenantConfig)), must(serialgc.New(tenantConfig))
		changeTen(0, tenant)
		addGraph(tenant, "own", itemsIn(bytes))
		addGraph(alone, "own", itemsIn(bytes))
		r := alternate(51, 1.2, pause(tenant), pause(alone))
		if tenant.Stats().Base == 0 {
			check(fmt.Errorf("a tenant with %d bytes of its own stopped sharing its base", bytes))
		}
		check(tenant.Close())
		check(alone.Close())
		return r
	}
	return both("256 KB of its own", with(smallBase/140), "7 MB", with(smallBase/5))
}
