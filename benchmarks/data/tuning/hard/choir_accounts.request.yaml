goal: Get the community choir's accounts up to date and filed on time each year.
context: Two years of receipts sit in carrier bags, and the charity regulator has sent a reminder. The
  treasurer is willing but has never kept books.
participants:
- id: bookkeeper
  about: A freelance bookkeeper.
  capabilities:
  - id: charity_books
    description: Knows small charity accounts.
    source: notes
    quote: keeps the books of a dozen small charities
- id: choir
  about: A sixty-voice amateur choir and its committee.
  capabilities:
  - id: singing
    description: Performs at events.
    source: notes
    quote: sings at weddings and parties
sources:
- id: notes
  text: The bookkeeper keeps the books of a dozen small charities and hosts two client receptions a year.
    The choir sings at weddings and parties and has a little money in reserve.
