package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/internal/machine"
)

const sizesExamples = `  serialgc sizes -Xms64m -Xmx256m
  serialgc sizes -XX:MaxRAM=512m -XX:MaxRAMPercentage=75 --json
  serialgc sizes java -server -Xmx2g -Xmn512m -Dx=y -jar app.jar`

// A sizesResult is what sizes prints with --json.
type sizesResult struct {
	Eden        int64 `json:"eden"`
	Survivor    int64 `json:"survivor"`
	Young       int64 `json:"young"`
	Tenured     int64 `json:"tenured"`
	YoungMax    int64 `json:"young_max"`
	TenuredMax  int64 `json:"tenured_max"`
	InitialHeap int64 `json:"initial_heap"`
	MaxHeap     int64 `json:"max_heap"`
}

func newSizesCommand(asJSON *bool) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sizes [heap flags]",
		Short:   "Draw the spaces that the flags give",
		Long:    "Draw the spaces that the flags give under the classic policy, as on a JVM, without making a heap or opening a log.\n\n" + heapFlagsHelp,
		Example: sizesExamples,
	}
	return withHeapFlags(cmd, noOperands, func(line heapLine, err error) error {
		if err != nil {
			return err
		}
		line.dropSelfTuning(cmd.ErrOrStderr())
		sizes, err := sizesOf(line)
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(sizes)
		}
		drawSizes(cmd.OutOrStdout(), sizes)
		return nil
	})
}

func sizesOf(line heapLine) (sizesResult, error) {
	r, err := line.flags.Classic().Resolve(machine.Memory)
	g := r.Geometry
	return sizesResult{
		Eden: g.Eden, Survivor: g.Survivor, Young: g.Young(), Tenured: g.Tenured,
		YoungMax: g.YoungMax, TenuredMax: g.TenuredMax,
		InitialHeap: g.Young() + g.Tenured, MaxHeap: g.MaxHeap,
	}, err
}
