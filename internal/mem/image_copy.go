//go:build !((linux || darwin || freebsd) && (amd64 || arm64))

package mem

func (i *Image) create() (err error) {
	i.view.base, err = reserve(i.view.size, false)
	return err
}

// share copies. Windows can put a view of a file inside a reservation only by splitting that up.
func (i *Image) share(pages []byte, start uint64) error {
	if err := i.view.Commit(start, i.view.size); err != nil {
		return err
	}
	if err := commit(pages); err != nil {
		return err
	}
	copy(pages, i.Bytes(start, i.view.size))
	return nil
}
