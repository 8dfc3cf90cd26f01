;; What the programs here share. The interpreter reads one file, so the harness puts this in front of each.

;; Park and Miller's generator, with a fixed seed so that runs repeat.
(define seed 1)

(define (random n)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed n))

;; One in k is over k times the least.
(define (heavy-tailed least most) (min most (quotient (* least 65536) (+ 1 (random 65536)))))

;; Below n, and mostly low.
(define (skewed n) (random (+ 1 (random n))))

;; A persistent leftist heap of items by numeric key. The empty heap is #f.
(define (heap-key heap) (vector-ref heap 1))
(define (heap-item heap) (vector-ref heap 2))
(define (heap-rank heap) (if heap (vector-ref heap 0) 0))

(define (heap-merge a b)
  (cond ((not a) b)
        ((not b) a)
        ((< (heap-key b) (heap-key a)) (heap-merge b a))
        (else
         (let ((left (vector-ref a 3)) (right (heap-merge (vector-ref a 4) b)))
           (if (< (heap-rank left) (heap-rank right))
               (vector (+ (heap-rank left) 1) (heap-key a) (heap-item a) right left)
               (vector (+ (heap-rank right) 1) (heap-key a) (heap-item a) left right))))))

(define (heap-add heap key item) (heap-merge heap (vector 1 key item #f #f)))
(define (heap-rest heap) (heap-merge (vector-ref heap 3) (vector-ref heap 4)))
