goal: Get the corner bakery's accounts up to date and its quarterly tax returns in on time.
context: Seven months of receipts sit in flour sacks, and two late returns have drawn fines. The baker works from three in the morning and is free after lunch.
participants:
- id: bookkeeper
  about: A freelance bookkeeper with an office across the square.
  capabilities:
  - id: accounts
    description: Keeps small firms' books and files their returns.
    source: chat
    quote: does the books and returns for twenty small shops
- id: baker
  about: The owner of the bakery.
  capabilities:
  - id: baking
    description: Bakes and caters for small events.
    source: chat
    quote: can cater a breakfast for thirty
sources:
- id: chat
  text: The bookkeeper does the books and returns for twenty small shops, and buys in food for a weekly client breakfast. The baker can cater a breakfast for thirty and could find a modest fee if need be.
