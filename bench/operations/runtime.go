package main

import "github.com/serialgc/serialgc"

var (
	valueArray  = serialgc.DefineValueArray()
	handles     = serialgc.DefineHandle[*goNode]()
	handleArray = serialgc.DefineRefArray[serialgc.Handle[*goNode]]()
)

// runtimeOperations are those of an interpreter. Go needs no roots, so they are
// timed against a slice used as a stack, and values and handles against interfaces.
func runtimeOperations(m *serialgc.Mutator, n int) []operation {
	objects, goObjects := newNodes(m, n)
	root, stack := serialgc.Keep(m, nodeArray.Get(m, objects.Get(m), 1)), []*goNode{goObjects[1]}
	values, boxes := serialgc.Keep(m, valueArray.New(m, n)), make([]any, n)
	held, goHeld := serialgc.Keep(m, handleArray.New(m, n)), make([]any, n)
	hold := func() int {
		for i, o := range goObjects {
			handleArray.SetIn(m, held, i, handles.New(m, o))
		}
		return handles.Get(m, handleArray.Get(m, held.Get(m), n-1)).value
	}
	goHold := func() int {
		for i, o := range goObjects {
			goHeld[i] = o
		}
		return goHeld[n-1].(*goNode).value
	}
	hold()
	goHold()
	mix := func() {
		for i, o := range goObjects {
			v := nodeArray.Get(m, objects.Get(m), i).Value()
			boxes[i] = o
			switch i % 3 {
			case 0:
				v, boxes[i] = serialgc.IntValue(int64(i)), int64(i)
			case 1:
				v, boxes[i] = serialgc.FloatValue(float64(i)), float64(i)
			}
			valueArray.SetIn(m, values, i, v)
		}
	}
	return []operation{
		{"Root.Get, and a field", n, nil, func() (sum int) {
			for range n {
				sum += nodes.Value.Get(m, root.Get(m))
			}
			return sum
		}, func() (sum int) {
			for range n {
				sum += stack[0].value
			}
			return sum
		}},
		{"Root.Set", n, nil, func() (sum int) {
			o := root.Get(m)
			for range n {
				root.Set(m, o)
			}
			return nodes.Value.Get(m, root.Get(m))
		}, func() (sum int) {
			o := stack[0]
			for range n {
				stack[0] = o
			}
			return stack[0].value
		}},
		{"Keep and Pop", n, nil, func() (sum int) {
			o := root.Get(m)
			for range n {
				sum += nodes.Value.Get(m, serialgc.Keep(m, o).Pop(m))
			}
			return sum
		}, func() (sum int) {
			o := stack[0]
			for range n {
				stack = append(stack, o)
				sum += stack[len(stack)-1].value
				stack = stack[:len(stack)-1]
			}
			return sum
		}},
		{"Open, two Keeps and Close", n, nil, func() (sum int) {
			o := root.Get(m)
			for range n {
				scope := m.Open()
				serialgc.Keep(m, o)
				sum += nodes.Value.Get(m, serialgc.Keep(m, o).Get(m))
				scope.Close()
			}
			return sum
		}, func() (sum int) {
			o := stack[0]
			for range n {
				depth := len(stack)
				stack = append(stack, o, o)
				sum += stack[depth+1].value
				stack = stack[:depth]
			}
			return sum
		}},
		{"Value, storing an integer", n, nil, func() (sum int) {
			a := values.Get(m)
			for i := range n {
				valueArray.Set(m, a, i, serialgc.IntValue(int64(i)))
			}
			last, _ := valueArray.Get(m, a, n-1).Int()
			return int(last)
		}, func() (sum int) {
			for i := range n {
				boxes[i] = int64(i)
			}
			return int(boxes[n-1].(int64))
		}},
		{"Value, storing a float", n, nil, func() (sum int) {
			a := values.Get(m)
			for i := range n {
				valueArray.Set(m, a, i, serialgc.FloatValue(float64(i)))
			}
			last, _ := valueArray.Get(m, a, n-1).Float()
			return int(last)
		}, func() (sum int) {
			for i := range n {
				boxes[i] = float64(i)
			}
			return int(boxes[n-1].(float64))
		}},
		{"Value, switching on its kind", n, mix, func() (sum int) {
			a := values.Get(m)
			for i := range n {
				v := valueArray.Get(m, a, i)
				if k, ok := v.Int(); ok {
					sum += int(k)
				} else if f, ok := v.Float(); ok {
					sum += int(f)
				} else if o, ok := nodes.As(m, v.Ref()); ok {
					sum += nodes.Value.Get(m, o)
				}
			}
			return sum
		}, func() (sum int) {
			for i := range n {
				switch v := boxes[i].(type) {
				case int64:
					sum += int(v)
				case float64:
					sum += int(v)
				case *goNode:
					sum += v.value
				}
			}
			return sum
		}},
		{"Handle.Get", n, nil, func() (sum int) {
			a := held.Get(m)
			for i := range n {
				sum += handles.Get(m, handleArray.Get(m, a, i)).value
			}
			return sum
		}, func() (sum int) {
			for i := range n {
				sum += goHeld[i].(*goNode).value
			}
			return sum
		}},
		{"Handle.New", n, nil, hold, goHold},
	}
}
