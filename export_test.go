package serialgc

// NewAbove is New for a heap whose spaces start above so many unused bytes.
func NewAbove(base int64, c Config) (*Heap, error) { return newAbove(base, nil, c) }
