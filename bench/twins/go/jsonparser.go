package main

import "slices"

// A jsonValue is a jsonObject, a jsonArray, a string or an int64.
type jsonValue any

type jsonArray []jsonValue

type jsonObject []jsonMember

type jsonMember struct {
	key   string
	value jsonValue
}

// member returns the value of a key, or nil.
func (o jsonObject) member(key string) jsonValue {
	for _, m := range o {
		if m.key == key {
			return m.value
		}
	}
	return nil
}

// A jsonParser reads what an orderWriter writes: valid JSON with whole numbers,
// and no white space or escapes.
type jsonParser struct {
	text []byte
	at   int
	// The contents of unfinished arrays and objects.
	elements jsonArray
	members  jsonObject
}

func (p *jsonParser) parse(text []byte) jsonValue {
	p.text, p.at = text, 0
	return p.value()
}

func (p *jsonParser) value() jsonValue {
	switch p.text[p.at] {
	case '{':
		base := len(p.members)
		for p.at++; p.more('}'); {
			key := p.quoted()
			p.at++ // the colon
			value := p.value()
			p.members = append(p.members, jsonMember{key, value})
		}
		object := slices.Clone(p.members[base:])
		p.members = p.members[:base]
		return object
	case '[':
		base := len(p.elements)
		for p.at++; p.more(']'); {
			value := p.value()
			p.elements = append(p.elements, value)
		}
		array := slices.Clone(p.elements[base:])
		p.elements = p.elements[:base]
		return array
	case '"':
		return p.quoted()
	}
	var n int64
	for ; '0' <= p.text[p.at] && p.text[p.at] <= '9'; p.at++ {
		n = n*10 + int64(p.text[p.at]-'0')
	}
	return n
}

// more passes a comma or the closer, and says whether a value follows.
func (p *jsonParser) more(closer byte) bool {
	c := p.text[p.at]
	if c == ',' || c == closer {
		p.at++
	}
	return c != closer
}

func (p *jsonParser) quoted() string {
	start := p.at + 1
	end := start
	for p.text[end] != '"' {
		end++
	}
	p.at = end + 1
	return string(p.text[start:end])
}
