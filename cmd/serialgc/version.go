package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release. Otherwise it is the module's.
var version string

// errVersion stops a command that was given --version.
var errVersion = errors.New("the version was requested")

// A versionResult is what --version prints with --json.
type versionResult struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func stopForVersion(cmd *cobra.Command, _ []string) error {
	if wanted, _ := cmd.Flags().GetBool("version"); wanted {
		return errVersion
	}
	return nil
}

func printVersion(out io.Writer, asJSON bool) error {
	v := versionResult{version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok && v.Version == "" {
		v.Version = info.Main.Version
	}
	if asJSON {
		return json.NewEncoder(out).Encode(v)
	}
	fmt.Fprintln(out, "serialgc", v.Version, v.Go, v.Platform)
	return nil
}
