package main

import (
	"errors"
	"fmt"
	"strings"
)

// options are the command's arguments. A file that is not given is "".
type options struct {
	heapFlags                 []string
	image, saveImage, program string
}

func parseOptions(args []string) (options, error) {
	var o options
	files := map[string]*string{"--image": &o.image, "--save-image": &o.saveImage}
	for ; len(args) > 0 && strings.IndexAny(args[0], "-@") == 0; args = args[1:] {
		flag, name, joined := strings.Cut(args[0], "=")
		file := files[flag]
		if file == nil {
			o.heapFlags = append(o.heapFlags, args[0])
			continue
		}
		if !joined && len(args) > 1 && !strings.HasPrefix(args[1], "-") {
			name, args = args[1], args[1:]
		}
		if name == "" {
			return o, fmt.Errorf("%s needs the name of a file", flag)
		}
		*file = name
	}
	if len(args) > 1 {
		return o, fmt.Errorf("unexpected %q after the file; give flags first, and then one file", args[1])
	}
	if len(args) == 1 {
		if o.program = args[0]; o.program == "" {
			return o, errors.New("the name of the program's file is empty")
		}
	}
	return o, nil
}
