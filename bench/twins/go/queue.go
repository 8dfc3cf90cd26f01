package main

import "fmt"

const (
	queueFixedMB = 2048
	queueScratch = 2
	bodyWords    = 6
	messageBytes = 88
)

// A message's body counts up from its serial.
type message struct {
	body   []int64
	serial int64
}

func newMessage(serial int64) *message {
	body := make([]int64, bodyWords)
	for i := range body {
		body[i] = serial + int64(i)
	}
	return &message{body, serial}
}

// queue passes messages through a full ring.
func queue(l load) error {
	n := int(l.live / (slotBytes + messageBytes))
	ring := make([]*message, n)
	for i := range ring {
		ring[i] = newMessage(int64(i))
	}

	var checksum uint64
	head := 0
	messages := int64(n) + l.churn/(messageBytes+queueScratch*scratchBytes)
	for serial := range messages {
		if msg := ring[head]; msg.serial != serial || msg.body[bodyWords-1] != serial+bodyWords-1 {
			return fmt.Errorf("message %d is damaged", serial)
		}
		if next := serial + int64(n); next < messages {
			checksum += scratch(serial, queueScratch)
			ring[head] = newMessage(next)
		}
		if head++; head == n {
			head = 0
		}
	}
	fmt.Printf("capacity %d, messages %d, checksum %d\n", n, messages, checksum)
	return nil
}
