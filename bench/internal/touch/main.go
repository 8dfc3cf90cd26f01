// Touch has the system back so many MB of memory, and exits.
//
// The host of a virtual machine takes back pages that have been free for a moment,
// and the next touch of each costs tens of times more. Without this program before
// every run, a contestant would pay that or not by who ran before it.
package main

import (
	"log"
	"os"
	"strconv"
)

func main() {
	megabytes, err := strconv.Atoi(os.Args[len(os.Args)-1])
	if err != nil {
		log.Fatal("usage: touch MB")
	}
	memory := make([]byte, megabytes<<20)
	preferHugePages(memory)
	for i := 0; i < len(memory); i += os.Getpagesize() {
		memory[i] = 1
	}
}
