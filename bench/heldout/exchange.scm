;; A stock exchange: matches limit orders in books, journals the trades, and at
;; each close settles them into the accounts' statements.

(define-record-type account (make-account name cash statements) account?
  (name account-name)
  (cash account-cash set-account-cash!)
  (statements account-statements set-account-statements!))

(define-record-type order (make-order account reference left last-day) order?
  (account order-account) (reference order-reference) (left order-left set-order-left!) (last-day order-last-day))

(define-record-type trade (make-trade buy sell amount) trade?
  (buy trade-buy) (sell trade-sell) (amount trade-amount))

(define (tabulate n make)
  (let ((result (make-vector n #f)))
    (do ((i 0 (+ i 1))) ((= i n) result) (vector-set! result i (make i)))))

(define accounts (tabulate 40000 (lambda (i) (make-account (string-append "account " (number->string i)) 0 '()))))

;; Two books for each stock: its bids, whose keys are negated prices, and then its offers.
(define stocks 300)
(define books (make-vector (* 2 stocks) #f))
(define prices (make-vector stocks 1000))

(define day 0)
(define orders 0)
(define journal '())
(define turnover 0)

(define (submit! stock buying? price order)
  (let ((own (+ (* 2 stock) (if buying? 0 1))) (other (+ (* 2 stock) (if buying? 1 0))) (key (if buying? (- price) price)))
    (let match ()
      (let ((best (vector-ref books other)))
        (cond ((= (order-left order) 0))
              ((and best (<= (+ (heap-key best) key) 0))
               (let* ((resting (heap-item best)) (paid (abs (heap-key best))) (shares (min (order-left order) (order-left resting))))
                 (set-order-left! order (- (order-left order) shares))
                 (set-order-left! resting (- (order-left resting) shares))
                 (when (= (order-left resting) 0) (vector-set! books other (heap-rest best)))
                 (vector-set! prices stock paid)
                 (set! turnover (+ turnover (* shares paid)))
                 (set! journal (cons (make-trade (if buying? order resting) (if buying? resting order) (* shares paid)) journal))
                 (match)))
              (else (vector-set! books own (heap-add (vector-ref books own) key order))))))))

(define (take-order!)
  (set! orders (+ orders 1))
  (let* ((stock (skewed stocks)) (buying? (= (random 2) 0)) (margin (- (heavy-tailed 4 300) 6 (random 6))))
    (submit! stock buying? (max 1 ((if buying? - +) (vector-ref prices stock) margin))
             (make-order (vector-ref accounts (skewed (vector-length accounts)))
                         (string-append "order " (number->string day) "/" (number->string orders))
                         (heavy-tailed 10 2000)
                         (+ day (heavy-tailed 1 30) -1)))))

(define (unexpired book kept)
  (cond ((not book) kept)
        (else (unexpired (vector-ref book 3)
                         (unexpired (vector-ref book 4)
                                    (if (> (order-last-day (heap-item book)) day)
                                        (heap-add kept (heap-key book) (heap-item book))
                                        kept))))))

(define (post! order amount)
  (let ((account (order-account order)))
    (set-account-cash! account (+ (account-cash account) amount))
    (set-account-statements! account (cons (cons (string-append (order-reference order) ": " (number->string amount)) amount)
                                           (account-statements account)))))

(define settled 0)

(define (close!)
  (for-each (lambda (trade)
              (set! settled (+ settled (trade-amount trade)))
              (post! (trade-buy trade) (- (trade-amount trade)))
              (post! (trade-sell trade) (trade-amount trade)))
            (reverse journal))
  (set! journal '())
  (set! books (vector-map (lambda (book) (unexpired book #f)) books))
  (set! day (+ day 1)))

;; Sends out the statements, which must explain the cash, and clears both.
(define (end-week!)
  (vector-for-each (lambda (account)
                     (do ((lines (account-statements account) (cdr lines)) (sum 0 (+ sum (cdar lines))))
                         ((null? lines) (unless (= sum (account-cash account)) (error "a statement is damaged" (account-name account)))))
                     (set-account-cash! account 0)
                     (set-account-statements! account '()))
                   accounts))

;; Thousands of orders on each day of each week.
(for-each (lambda (week)
            (for-each (lambda (thousands)
                        (do ((i 0 (+ i 1))) ((= i (* 1000 thousands))) (take-order!))
                        (close!))
                      week)
            (end-week!))
          '((20 15 25 70 40) (20 10 10 15 30)))

(unless (= settled turnover) (error "trades were lost" settled turnover))
(for-each display (list "orders " orders ", turnover " turnover "\n"))
