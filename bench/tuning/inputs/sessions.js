// Steady churn: requests arrive as JSON, and each replaces a random session.
var sessions = [], seed = 1, total = 0;

function random(limit) {
  seed = seed * 16807 % 2147483647;
  return seed % limit;
}

for (var request = 0; request < 100000; request++) {
  var text = JSON.stringify({user: "user" + random(100000), cart: [random(500), random(500), random(500)], path: "/shop/item/" + request});
  var session = JSON.parse(text);
  session.parts = session.path.split("/");
  total += session.cart.reduce(function (sum, price) { return sum + price; }, 0);
  sessions[request < 12000 ? request : random(12000)] = session;
}
print(total);
