;; Merge-sorts batches of growing size, and keeps a sample of each.
(define (batch size seed records)
  (if (= size 0)
      records
      (batch (- size 1) (modulo (* seed 48271) 2147483647) (cons (cons seed (make-vector 12 size)) records))))

(define (merge left right merged)
  (cond ((null? left) (append (reverse merged) right))
        ((null? right) (append (reverse merged) left))
        ((< (caar left) (caar right)) (merge (cdr left) right (cons (car left) merged)))
        (else (merge left (cdr right) (cons (car right) merged)))))

(define (sort-first count records)
  (if (= count 1)
      (list (car records))
      (let ((half (quotient count 2)))
        (merge (sort-first half records) (sort-first (- count half) (list-tail records half)) '()))))

(define (sample records kept)
  (cond ((null? records) kept)
        ((= 0 (modulo (caar records) 8)) (sample (cdr records) (cons (car records) kept)))
        (else (sample (cdr records) kept))))

(let loop ((size 10000) (kept '()))
  (if (<= size 70000)
      (loop (+ size 10000) (sample (sort-first size (batch size size '())) kept))
      (begin (display (length kept)) (newline))))
