package workload

import (
	"fmt"
	"io"
	"strconv"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

const productsPerTick = 16 // of a day, so that traffic grows with the catalogue

// shopPeaks has the most visitors that arrive in a tick of each day. One has a sale.
var shopPeaks = []int{10, 12, 30, 8, 12}

type shopProduct struct {
	serialgc.Type[shopProduct]
	Description serialgc.RefField[shopProduct, serialgc.String]
	Page        serialgc.RefField[shopProduct, serialgc.String] // rendered when first asked for
	Price       serialgc.Field[shopProduct, int64]
}

// A shopLine holds a product as it was when the visitor saw it.
type shopLine struct {
	serialgc.Type[shopLine]
	Next    serialgc.RefField[shopLine, shopLine]
	Product serialgc.RefField[shopLine, shopProduct]
	URL     serialgc.RefField[shopLine, serialgc.String]
}

// A shopSession's Total is the sum of the prices in its history, so damage shows.
type shopSession struct {
	serialgc.Type[shopSession]
	Cookie     serialgc.RefField[shopSession, serialgc.String]
	History    serialgc.RefField[shopSession, shopLine]
	Total      serialgc.Field[shopSession, int64]
	ClicksLeft serialgc.Field[shopSession, int32]
}

// A shopTimer wakes a session, or if it has a response, ends the sending of that.
type shopTimer struct {
	serialgc.Type[shopTimer]
	Next     serialgc.RefField[shopTimer, shopTimer]
	Response serialgc.RefField[shopTimer, serialgc.String]
	Session  serialgc.Field[shopTimer, int64]
}

var (
	product      = serialgc.Define[shopProduct]()
	historyLine  = serialgc.Define[shopLine]()
	session      = serialgc.Define[shopSession]()
	timer        = serialgc.Define[shopTimer]()
	productArray = serialgc.DefineRefArray[shopProduct]()
	timerArray   = serialgc.DefineRefArray[shopTimer]()
	sessionArray = serialgc.DefineRefArray[shopSession]()
	sessionMap   = collections.DefineMap[int64, serialgc.Ref[shopSession]]()
)

type webShop struct {
	m         *serialgc.Mutator
	catalogue serialgc.Root[serialgc.Array[serialgc.Ref[shopProduct]]]
	sessions  serialgc.Root[collections.Map[int64, serialgc.Ref[shopSession]]]
	wheel     serialgc.Root[serialgc.Array[serialgc.Ref[shopTimer]]]   // a slot for each tick of a day
	orders    serialgc.Root[serialgc.Array[serialgc.Ref[shopSession]]] // the latest, in a ring

	random                                 splitMix
	letters, text                          []byte
	products, day, now                     int
	visitors, requests, sold, sent, unsent int64
}

// shop serves some days of traffic to a web shop of n products.
func shop(m *serialgc.Mutator, out io.Writer, n int) error {
	s := &webShop{m: m, products: n, day: max(n/productsPerTick, 4)}
	s.letters = randomLetters(&s.random)
	s.catalogue, s.sessions = serialgc.Keep(m, productArray.New(m, n)), serialgc.Keep(m, sessionMap.New(m))
	s.wheel, s.orders = serialgc.Keep(m, timerArray.New(m, s.day)), serialgc.Keep(m, sessionArray.New(m, s.day))
	for id := range n {
		s.stock(id)
	}
	for _, peak := range shopPeaks {
		for tick := range s.day {
			// Traffic rises until noon, and then falls.
			for range s.random.below(2 + 4*peak*min(tick, s.day-tick)/s.day) {
				s.arrive()
			}
			s.stock(s.random.skewed(n))
			if err := s.tick(); err != nil {
				return err
			}
		}
		// A supplier's feed comes in at night.
		for first, i := s.random.below(n), 0; i < n/5; i++ {
			s.stock((first + i) % n)
		}
	}
	for s.unsent > 0 || sessionMap.Len(m, s.sessions.Get(m)) > 0 {
		if err := s.tick(); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "visitors %d, requests %d, bytes sent %d, sales %d\n", s.visitors, s.requests, s.sent, s.sold)
	return nil
}

// newText returns the prefix, the number, and so many letters.
func (s *webShop) newText(prefix string, number int64, letters int) serialgc.Ref[serialgc.String] {
	s.text = strconv.AppendInt(append(s.text[:0], prefix...), number, 10)
	s.text = append(s.text, s.letters[s.random.below(maxTextLength):][:letters]...)
	return serialgc.Strings.FromBytes(s.m, s.text)
}

// stock puts a new edition of a product in the catalogue.
func (s *webShop) stock(id int) {
	m := s.m
	p := serialgc.Keep(m, product.New(m))
	product.Description.SetIn(m, p, s.newText("product ", int64(id), s.random.heavyTailed(24, 4096)))
	product.Price.SetIn(m, p, int64(s.random.heavyTailed(100, 100_000)))
	productArray.SetIn(m, s.catalogue, id, p.Pop(m))
}

// schedule adds a timer, which is good until the next allocation.
func (s *webShop) schedule(id int64, delay int) serialgc.Ref[shopTimer] {
	m, slot := s.m, (s.now+min(max(delay, 1), s.day-1))%s.day
	t := timer.New(m)
	timer.Session.Set(m, t, id)
	timer.Next.Set(m, t, timerArray.Get(m, s.wheel.Get(m), slot))
	timerArray.Set(m, s.wheel.Get(m), slot, t)
	return t
}

func (s *webShop) arrive() {
	m := s.m
	s.visitors++
	visit := serialgc.Keep(m, session.New(m))
	session.Cookie.SetIn(m, visit, s.newText("session=", s.visitors, 48))
	session.ClicksLeft.SetIn(m, visit, int32(s.random.heavyTailed(1, 100)))
	sessionMap.PutIn(m, s.sessions, s.visitors, visit.Pop(m))
	s.schedule(s.visitors, 1)
}

// tick runs the timers that are due.
func (s *webShop) tick() error {
	m := s.m
	defer m.Open().Close()
	s.now++
	due := serialgc.Keep(m, timerArray.Get(m, s.wheel.Get(m), s.now%s.day))
	timerArray.Set(m, s.wheel.Get(m), s.now%s.day, serialgc.Ref[shopTimer]{})
	for t := due.Get(m); !t.IsNil(); t = due.Get(m) {
		due.Set(m, timer.Next.Get(m, t))
		id := timer.Session.Get(m, t)
		if response := timer.Response.Get(m, t); !response.IsNil() {
			length := int64(serialgc.Strings.Len(m, response))
			s.sent, s.unsent = s.sent+length, s.unsent-length
			continue
		}
		visit, found := sessionMap.GetIn(m, s.sessions, id)
		switch {
		case !found:
			return fmt.Errorf("session %d is lost", id)
		case session.ClicksLeft.Get(m, visit) > 0:
			s.serve(id, visit)
		case !s.leave(id, visit):
			return fmt.Errorf("the history of session %d is damaged", id)
		}
	}
	return nil
}

// serve answers a click with a product's page, and adds that to the history.
func (s *webShop) serve(id int64, r serialgc.Ref[shopSession]) {
	m := s.m
	defer m.Open().Close()
	s.requests++
	wanted := s.random.skewed(s.products)
	visit, p := serialgc.Keep(m, r), serialgc.Keep(m, productArray.Get(m, s.catalogue.Get(m), wanted))
	request := serialgc.Keep(m, s.newText("GET /products/", int64(wanted), s.random.heavyTailed(96, 2048)))

	line := serialgc.Keep(m, historyLine.New(m))
	historyLine.URL.SetIn(m, line, serialgc.Strings.Slice(m, request.Get(m), len("GET "), 32))
	historyLine.Product.SetIn(m, line, p.Get(m))
	historyLine.Next.SetIn(m, line, session.History.Get(m, visit.Get(m)))
	session.History.SetIn(m, visit, line.Get(m))
	session.Total.SetIn(m, visit, session.Total.Get(m, visit.Get(m))+product.Price.Get(m, p.Get(m)))

	if product.Page.Get(m, p.Get(m)).IsNil() {
		frame := s.newText("<h1>", product.Price.Get(m, p.Get(m)), 64)
		product.Page.SetIn(m, p, serialgc.Strings.Concat(m, frame, product.Description.Get(m, p.Get(m))))
	}
	header := s.newText("200 OK ", s.requests, 80)
	header = serialgc.Strings.Concat(m, header, session.Cookie.Get(m, visit.Get(m)))
	response := serialgc.Keep(m, serialgc.Strings.Concat(m, header, product.Page.Get(m, p.Get(m))))
	s.unsent += int64(serialgc.Strings.Len(m, response.Get(m)))
	sending := s.schedule(id, s.random.heavyTailed(1, s.day/8))
	timer.Response.Set(m, sending, response.Get(m))

	left := session.ClicksLeft.Get(m, visit.Get(m)) - 1
	session.ClicksLeft.SetIn(m, visit, left)
	if left > 0 {
		s.schedule(id, s.random.heavyTailed(1+s.day/1000, s.day/4))
	} else { // the session times out, which some visitors have asked to put off
		s.schedule(id, s.random.heavyTailed(1+s.day/48, s.day))
	}
}

// leave ends a session, now and then with an order. It reports whether the history was intact.
func (s *webShop) leave(id int64, visit serialgc.Ref[shopSession]) bool {
	m := s.m
	var total int64
	for line := session.History.Get(m, visit); !line.IsNil(); line = historyLine.Next.Get(m, line) {
		total += product.Price.Get(m, historyLine.Product.Get(m, line))
	}
	intact := total == session.Total.Get(m, visit)
	if s.random.below(20) == 0 {
		s.sold += total
		sessionArray.Set(m, s.orders.Get(m), int(id/20)%s.day, visit)
	}
	return sessionMap.DeleteIn(m, s.sessions, id) && intact
}
