package main

import (
	"slices"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const (
	// shortestPause is the total, in milliseconds, below which pauses are mostly noise.
	shortestPause = 1
	// longRunMillis is the wall time from which the start of a JVM is a small part.
	longRunMillis = 2000
)

// A comparison sets a figure of one of our policies against the best of some peers'.
type comparison struct {
	name  string
	of    figure
	ours  team
	peers []team
}

var (
	pauseVsSerial  = comparison{"Pause vs Serial", totalPause, defaultTeam, []team{serialTeam}}
	pauseVsBestJVM = comparison{"Pause vs best JVM", totalPause, defaultTeam, collectorTeams}
	pauseVsClassic = comparison{"Pause vs classic", totalPause, defaultTeam, []team{classicTeam}}
	wallVsSerial   = comparison{"Wall vs Serial", wallTime, defaultTeam, []team{serialTeam}}
	wallVsBestJVM  = comparison{"Wall vs best JVM", wallTime, defaultTeam, collectorTeams}
	wallVsJVM      = comparison{"Wall vs JVM", wallTime, defaultTeam, []team{plainJVMTeam}}
	wallVsClassic  = comparison{"Wall vs classic", wallTime, defaultTeam, []team{classicTeam}}
	wallVsGo       = comparison{"Wall vs Go", wallTime, defaultTeam, []team{goTeam}}
	rssVsGo        = comparison{"RSS over Go's", peakMemory, defaultTeam, []team{goTeam}}
	rssVsJVM       = comparison{"RSS over JVM's", peakMemory, defaultTeam, []team{plainJVMTeam}}
	youngVsHotSpot = comparison{"Young vs Serial", youngPause, classicTeam, []team{serialTeam}}
	fullVsHotSpot  = comparison{"Full vs Serial", fullPause, classicTeam, []team{serialTeam}}
)

// A ratio is a peer's time over ours, so above 1 serialgc is ahead, or our memory
// over a peer's, so below 1 it is. It is taken within each round, whose runs are
// close in time.
type ratio struct {
	harness.Spread
	Peer string `json:"peer,omitempty"`
	team team   // the peer's

	// Short marks wall times that say much about starting a JVM.
	Short bool `json:"short,omitempty"`
	// PeerExceeded marks a Go that took more than the same memory.
	PeerExceeded bool `json:"peer_exceeded_memory,omitempty"`
}

// worse reports whether the ratio a is less in our favour than b.
func (k comparison) worse(a, b float64) bool {
	if k.of == peakMemory {
		return a > b
	}
	return a < b
}

// includesJVMStart reports whether the peer's figure has the start of a JVM in it.
func (k comparison) includesJVMStart() bool {
	return k.of == wallTime && slices.ContainsFunc(k.peers, team.onJVM)
}

// ratio returns nil if a side is not racing, or lacks the figure in some round.
// Young or full pauses also give none if both sides had next to none. The total
// pause always gives one, being taken as at least shortestPause.
func (k comparison) ratio(c cell) *ratio {
	us, peer := best(c.Entries, k.of, k.ours), best(c.Entries, k.of, k.peers...)
	if us == nil || peer == nil {
		return nil
	}
	longer := max(us.median(k.of), peer.median(k.of))
	if k.of != totalPause && longer < shortestPause {
		return nil
	}
	var ratios []float64
	for round, s := range us.Samples {
		ours, theirs := s[k.of], peer.Samples[round][k.of]
		switch {
		case k.of == totalPause:
			ratios = append(ratios, max(theirs, shortestPause)/max(ours, shortestPause))
		case ours == 0 || theirs == 0:
			return nil
		case k.of == peakMemory:
			ratios = append(ratios, ours/theirs)
		default:
			ratios = append(ratios, theirs/ours)
		}
	}
	return &ratio{
		Spread: harness.SpreadOf(ratios), Peer: peer.Name, team: peer.Team,
		Short:        k.includesJVMStart() && longer < longRunMillis,
		PeerExceeded: peer.Team == goTeam && peer.exceeds(c.workload),
	}
}
