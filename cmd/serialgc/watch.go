package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/internal/report"
	"github.com/serialgc/serialgc/internal/report/screen"
)

const watchExamples = `  java -XX:+UseSerialGC '-Xlog:gc*,gc+age=trace:file=gc.log' -jar app.jar &
  serialgc watch gc.log
  serialgc watch gc.log | grep Full`

func newWatchCommand(asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:   "watch LOG",
		Short: "Follow a growing log in the terminal",
		Long: "Follow a growing log, across rotation: the spaces, the ages and recent pauses.\n\n" +
			"Press q to quit. When piped, it prints a line for each pause until interrupted.",
		Example: watchExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case *asJSON:
				return errors.New("watch never ends, so it has no JSON object to print; use summary --json")
			case len(args) != 1:
				return errors.New("name one log, the file that is being written: serialgc watch gc.log")
			}
			if err := watch(cmd, args[0]); err != nil {
				return errors.New(report.Printable(err.Error())) // it may quote the log or its name
			}
			return nil
		},
	}
}

func watch(cmd *cobra.Command, path string) error {
	follower, err := screen.Follow(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no file %s; start the program first, with -Xlog:gc*:file=%[1]s", path)
	} else if err != nil {
		return err
	}
	ctx, stop := untilInterrupted(cmd)
	defer stop()
	if terminal := screenOf(cmd.OutOrStdout()); terminal != nil {
		err = follower.Show(ctx, terminal)
	} else {
		err = follower.Print(ctx, cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	return errors.Join(err, follower.Close())
}
