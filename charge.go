package serialgc

// Charge counts bytes against the heap's limit for as long as r's object lives. Use it for
// what the object holds outside the heap, through a [Handle] or a cleaner:
//
//	h := serialgc.Charge(m, images.New(m, image), int64(len(image.Pix)))
//
// It may collect. That is why it returns r anew. If the bytes do not fit, the heap is out of memory.
// Several charges to one object add up, and each counts as 16 bytes at least.
func Charge[T any](m *Mutator, r Ref[T], bytes int64) Ref[T] {
	if r.IsNil() {
		panic(errNil)
	}
	if bytes < 0 {
		panic(misuse("cannot charge %d bytes: the size is negative", bytes))
	}
	holder := Keep(m, r)
	m.mayCollect()
	m.core.Charge(bytes)
	return holder.Pop(m)
}
