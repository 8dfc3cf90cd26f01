-- Loads two tables, then updates, joins and prunes them.
CREATE TABLE customers(id INT PRIMARY KEY, name VARCHAR, region INT);
CREATE TABLE orders(id INT PRIMARY KEY, customer INT, amount DECIMAL(10, 2), note VARCHAR);
CREATE INDEX by_customer ON orders(customer);
INSERT INTO customers SELECT X, 'customer ' || X, MOD(X, 17) FROM SYSTEM_RANGE(1, 3000);
INSERT INTO orders SELECT X, 1 + MOD(X * 7919, 3000), MOD(X * 31, 9973) / 10.0, 'order ' || X FROM SYSTEM_RANGE(1, 16000);
INSERT INTO orders SELECT id + 16000, customer, amount + 1, note || ' again' FROM orders;
INSERT INTO orders SELECT id + 32000, 3001 - customer, amount + 2, note || ' by post' FROM orders WHERE id <= 18000;
UPDATE orders SET amount = amount * 1.1, note = UPPER(note) WHERE MOD(id, 5) = 0;
SELECT region, COUNT(*), SUM(amount) FROM orders JOIN customers c ON c.id = customer GROUP BY region ORDER BY region;
UPDATE orders SET note = note || ', paid' WHERE MOD(id, 7) = 1;
SELECT note FROM orders ORDER BY amount DESC, id LIMIT 10;
DELETE FROM orders WHERE amount < 100;
SELECT COUNT(DISTINCT note), MAX(amount) FROM orders;
