package workload

import "strconv"

const wordLetters = "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrst"

// An orderWriter writes random orders as JSON. An order's total is its counts
// plus the lengths of its tags.
type orderWriter struct {
	random splitMix
	text   []byte
}

// next returns an order, which is good until the next call.
func (w *orderWriter) next() []byte {
	text, total := w.word(append(w.text[:0], `{"name":`...)), 0
	text = append(text, `,"items":[`...)
	for i := range 1 + w.random.below(15) {
		if i > 0 {
			text = append(text, ',')
		}
		text = w.word(append(text, `{"sku":`...))
		count := w.random.below(10_000)
		total += count
		text = strconv.AppendInt(append(text, `,"count":`...), int64(count), 10)
		text = append(text, `,"tags":[`...)
		for j := range w.random.below(5) {
			if j > 0 {
				text = append(text, ',')
			}
			start := len(text)
			text = w.word(text)
			total += len(text) - start - len(`""`)
		}
		text = append(text, "]}"...)
	}
	w.text = append(strconv.AppendInt(append(text, `],"total":`...), int64(total), 10), '}')
	return w.text
}

func (w *orderWriter) word(text []byte) []byte {
	length := 5 + w.random.below(16)
	return append(append(append(text, '"'), wordLetters[w.random.below(26):][:length]...), '"')
}
