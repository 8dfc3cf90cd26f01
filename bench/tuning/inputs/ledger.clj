;; Folds a stream of transfers into a persistent map of accounts.
(defn transfer [accounts [from to amount]]
  (-> accounts
      (update-in [from :balance] (fnil - 0) amount)
      (update-in [to :balance] (fnil + 0) amount)
      (update-in [to :recent] #(vec (take 3 (cons (str "from " from) %))))))

(let [random (java.util.Random. 1)
      transfers (repeatedly 150000 #(vector (.nextInt random 40000) (.nextInt random 40000) (.nextInt random 1000)))
      accounts (reduce transfer {} transfers)]
  (println (take 3 (sort-by (comp - :balance val) accounts))))
