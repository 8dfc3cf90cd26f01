// Package importer is sound, and depends on a package that is not.
package importer

import _ "github.com/serialgc/serialgc/vet/testdata/silence"
