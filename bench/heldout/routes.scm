;; A route planner: searches a road map from depots, caches the trees of shortest
;; paths, and forgets some of them whenever traffic reports change the map.

(define side 250)
(define places (* side side))

(define-record-type junction (make-junction name roads search) junction?
  (name junction-name)
  (roads junction-roads set-junction-roads!)
  (search junction-search set-junction-search!)) ; the last that reached it

;; A path's last step, with the minutes of that step and of the whole.
(define-record-type step (make-step place minutes total before) step?
  (place step-place) (minutes step-minutes) (total step-total) (before step-before))

;; Pairs of a neighbour and the minutes to it. The map wraps around.
(define (survey place)
  (map (lambda (offset) (cons (modulo (+ place offset) places) (+ 1 (random 20))))
       (list 1 -1 side (- side))))

(define atlas (make-vector places #f))
(do ((place 0 (+ place 1))) ((= place places))
  (vector-set! atlas place (make-junction (string-append "junction " (number->string place)) (survey place) 0)))

(define searches 0)

;; Dijkstra's search: the paths to the nearest places, the farthest first.
(define (explore depot count)
  (set! searches (+ searches 1))
  (let loop ((frontier (heap-add #f 0 (make-step depot 0 0 #f))) (paths '()) (left count))
    (if (= left 0)
        (list->vector paths)
        (let* ((path (heap-item frontier)) (here (vector-ref atlas (step-place path))))
          (if (= (junction-search here) searches)
              (loop (heap-rest frontier) paths left)
              (begin
                (set-junction-search! here searches)
                (loop (extend (heap-rest frontier) path (junction-roads here)) (cons path paths) (- left 1))))))))

(define (extend frontier path roads)
  (cond ((null? roads) frontier)
        ((= (junction-search (vector-ref atlas (caar roads))) searches) (extend frontier path (cdr roads)))
        (else
         (let ((total (+ (step-total path) (cdar roads))))
           (extend (heap-add frontier total (make-step (caar roads) (cdar roads) total path)) path (cdr roads))))))

;; Lines of text for a driver. The steps must add up.
(define (directions path)
  (let loop ((at path) (lines '()) (minutes 0))
    (cond (at (loop (step-before at)
                    (cons (string-append (number->string (step-minutes at)) " min to "
                                         (junction-name (vector-ref atlas (step-place at))))
                          lines)
                    (+ minutes (step-minutes at))))
          ((= minutes (step-total path)) lines)
          (else (error "a path is damaged" (step-place path))))))

(define depots 160)
(define trees (make-vector depots #f))
(define vans (make-vector 3000 '())) ; each with its directions
(define steps 0)

(define (dispatch!)
  (let ((depot (skewed depots)))
    (unless (vector-ref trees depot)
      (vector-set! trees depot (explore (* depot (quotient places depots)) (heavy-tailed 100 6000))))
    (let* ((tree (vector-ref trees depot)) (lines (directions (vector-ref tree (random (vector-length tree))))))
      (set! steps (+ steps (length lines)))
      (vector-set! vans (skewed (vector-length vans)) lines))))

(define (report-traffic! size)
  (do ((i 0 (+ i 1)) (place (random places) (modulo (+ place 1) places))) ((= i (* 100 size)))
    (set-junction-roads! (vector-ref atlas place) (survey place)))
  (do ((i 0 (+ i 1))) ((= i size))
    (vector-set! trees (random depots) #f)))

;; The orders and the traffic of each hour.
(for-each (lambda (orders traffic)
            (report-traffic! traffic)
            (do ((i 0 (+ i 1))) ((= i orders)) (dispatch!)))
          '(200 1500 4000 2000 1000 1000 3000 4500 1500 200)
          '(0 5 40 20 2 2 15 60 10 2))

(for-each display (list "searches " searches ", steps " steps "\n"))
