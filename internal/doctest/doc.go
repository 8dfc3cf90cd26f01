// Package doctest holds the tests of the documentation: the README, the pages in
// docs, the package comments and the command's help.
//
// Invariant: the tests take code and commands from the text itself. A command that
// they do not run as written is listed in adaptations, with the reason.
package doctest
