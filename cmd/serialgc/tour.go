package main

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/internal/report/screen"
)

const tourExamples = `  serialgc tour
  serialgc tour > tour.txt`

// A tourResult is what tour prints with --json.
type tourResult struct {
	Flags  []string       `json:"flags"`
	Frames []screen.Frame `json:"frames"`
}

func newTourCommand(asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:   "tour",
		Short: "Step through a small real heap, collection by collection",
		Long: "Step through a small real heap, collection by collection.\n\n" +
			"The arrow keys go forward and back, and q quits. When piped, it prints every frame.\n" +
			"The heap's flags are:\n  " + screen.TourFlags,
		Example:           tourExamples,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			frames, err := screen.Tour()
			switch terminal := screenOf(cmd.OutOrStdout()); {
			case err != nil:
				return err
			case *asJSON:
				return json.NewEncoder(cmd.OutOrStdout()).Encode(tourResult{strings.Fields(screen.TourFlags), frames})
			case terminal != nil:
				ctx, stop := untilInterrupted(cmd)
				defer stop()
				return screen.ShowTour(ctx, terminal, frames)
			}
			screen.PrintTour(cmd.OutOrStdout(), frames)
			return nil
		},
	}
}
