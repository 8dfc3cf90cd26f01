;; Updates a persistent search tree, and keeps its last versions for undoing.
(define (node key value left right) (vector key value left right))

(define (insert tree key value)
  (if (not tree)
      (node key value #f #f)
      (let ((here (vector-ref tree 0)) (left (vector-ref tree 2)) (right (vector-ref tree 3)))
        (cond ((< key here) (node here (vector-ref tree 1) (insert left key value) right))
              ((> key here) (node here (vector-ref tree 1) left (insert right key value)))
              (else (node key value left right))))))

(define (size tree)
  (if tree (+ 1 (size (vector-ref tree 2)) (size (vector-ref tree 3))) 0))

(define history (make-vector 4000 #f))

(let loop ((step 0) (seed 1) (tree #f))
  (if (< step 330000)
      (let ((next (insert tree (modulo seed 60000) (list step (number->string seed)))))
        (vector-set! history (modulo step (vector-length history)) next)
        (loop (+ step 1) (modulo (* seed 16807) 2147483647) next))
      (begin (display (size tree)) (newline))))
