package workload

import "github.com/serialgc/serialgc"

// jsonStackSlots is more than the values that an order has open at once.
const jsonStackSlots = 64

// A jsonValue is a jsonObject, a jsonNumber, a string or an array of values.
type jsonValue = serialgc.Ref[serialgc.Any]

// A jsonObject's members are keys and values by turns.
type jsonObject struct {
	serialgc.Type[jsonObject]
	Members serialgc.RefField[jsonObject, serialgc.Array[jsonValue]]
}

type jsonNumber struct {
	serialgc.Type[jsonNumber]
	Value serialgc.Field[jsonNumber, int64]
}

var (
	jsonObjects = serialgc.Define[jsonObject]()
	jsonNumbers = serialgc.Define[jsonNumber]()
	jsonArrays  = serialgc.DefineRefArray[serialgc.Any]()
)

// A jsonParser reads what an orderWriter writes: valid JSON with whole numbers,
// and no white space or escapes.
type jsonParser struct {
	text []byte
	at   int
	open *serialgc.Stack // the elements of unfinished arrays and objects
	top  int
}

func (p *jsonParser) parse(m *serialgc.Mutator, text []byte) jsonValue {
	p.text, p.at = text, 0
	return p.value(m)
}

func (p *jsonParser) value(m *serialgc.Mutator) jsonValue {
	switch p.text[p.at] {
	case '{':
		members := p.elements(m, '}', jsonObjects.Size())
		object := jsonObjects.Take(m)
		jsonObjects.Members.Set(m, object, members)
		return object.Any()
	case '[':
		return p.elements(m, ']', 0).Any()
	case '"':
		start := p.at + 1
		end := start
		for p.text[end] != '"' {
			end++
		}
		p.at = end + 1
		return serialgc.Strings.FromBytes(m, p.text[start:end]).Any()
	}
	var n int64
	for ; '0' <= p.text[p.at] && p.text[p.at] <= '9'; p.at++ {
		n = n*10 + int64(p.text[p.at]-'0')
	}
	number := jsonNumbers.New(m)
	jsonNumbers.Value.Set(m, number, n)
	return number.Any()
}

// elements reads values up to closer, and leaves spare bytes reserved.
func (p *jsonParser) elements(m *serialgc.Mutator, closer byte, spare int) serialgc.Ref[serialgc.Array[jsonValue]] {
	base := p.top
	for p.at++; p.text[p.at] != closer; {
		element := p.value(m)
		p.open.Set(p.top, element.Value())
		p.top++
		if p.text[p.at] != closer {
			p.at++ // a comma or a colon
		}
	}
	p.at++
	length := p.top - base
	m.Reserve(jsonArrays.Size(length) + spare)
	array := jsonArrays.Take(m, length)
	for i := range length {
		jsonArrays.Set(m, array, i, p.open.Get(base+i).Ref())
	}
	p.top = base
	return array
}

// member returns the value of a key, or nil.
func member(m *serialgc.Mutator, object jsonValue, key string) jsonValue {
	members := jsonObjects.Members.Get(m, jsonObjects.Cast(m, object))
	for i := 0; i < jsonArrays.Len(m, members); i += 2 {
		if serialgc.Strings.Equal(m, serialgc.Strings.Cast(m, jsonArrays.Get(m, members, i)), key) {
			return jsonArrays.Get(m, members, i+1)
		}
	}
	return jsonValue{}
}
