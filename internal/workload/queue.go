package workload

import (
	"fmt"
	"io"

	"github.com/serialgc/serialgc"
)

const (
	queueFixedMB = 2048
	queueScratch = 2
	bodyWords    = 6
	messageBytes = 88 // with its body
)

// A queueMessage's body counts up from its serial.
type queueMessage struct {
	serialgc.Type[queueMessage]
	Body   serialgc.RefField[queueMessage, serialgc.Array[int64]]
	Serial serialgc.Field[queueMessage, int64]
}

var (
	message = serialgc.Define[queueMessage]()
	bodies  = serialgc.DefineScalarArray[int64]()
)

func newMessage(m *serialgc.Mutator, serial int64) serialgc.Ref[queueMessage] {
	m.Reserve(messageBytes)
	body, msg := bodies.Take(m, bodyWords), message.Take(m)
	for i := range bodyWords {
		bodies.Set(m, body, i, serial+int64(i))
	}
	message.Body.Set(m, msg, body)
	message.Serial.Set(m, msg, serial)
	return msg
}

// queue passes messages through a full ring. Each outlives a few young
// collections, overflows the survivor space, and dies in Tenured.
func queue(m *serialgc.Mutator, out io.Writer, l load) error {
	n := int(l.live / (slotBytes + messageBytes))
	ring := newTable[queueMessage](m, n, l.live)
	for i := range n {
		ring.set(m, i, newMessage(m, int64(i)))
	}

	var checksum uint64
	head := 0
	messages := int64(n) + l.churn/(messageBytes+queueScratch*scratchBytes)
	for serial := range messages {
		msg := ring.get(m, head)
		if message.Serial.Get(m, msg) != serial || bodies.Get(m, message.Body.Get(m, msg), bodyWords-1) != serial+bodyWords-1 {
			return fmt.Errorf("message %d is damaged", serial)
		}
		if next := serial + int64(n); next < messages {
			checksum += scratch(m, serial, queueScratch)
			ring.set(m, head, newMessage(m, next))
		}
		if head++; head == n {
			head = 0
		}
	}
	fmt.Fprintf(out, "capacity %d, messages %d, checksum %d\n", n, messages, checksum)
	return nil
}
