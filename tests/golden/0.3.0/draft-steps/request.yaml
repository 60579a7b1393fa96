# Drafted by python:Labeller in run 20261231-130532-891439-d7a0b8. Check it before you rely on it.

# This request does not run while a question is here. Settle each by editing the request, then
# delete it.
unsettled:
  - "calls.md: 'Alder Castings, Inc. can cast up to 3,000 housings.' is not what the tables\
    \ say of 'Alder Castings, Inc.'. If it holds, write it in."
  - "calls.md: 'Alder asks $21.50 each and a tooling fee of $4,000.' is not what the tables\
    \ say of 'Alder Castings, Inc.'. If it holds, write it in."
  - "calls.md: 'Birch can cast up to 4,000 housings at $23.80 each in 35 days.' is not what\
    \ the tables say of 'Birch'. If it holds, write it in."

goal: Get 5,000 housings within 60 days for at most $120,000, from ISO 9001 certified suppliers.

# Made for choosing among suppliers.
policy: sourcing

vocabulary: procurement

# PlanLoop works these totals out for each plan, and holds it to their limits.
measures:
  # From the goal: 'Get 5,000 housings within 60 days for at most $120,000, from ISO 9001 certified
  # suppliers.'
  quantity: {each: 1, at_least: 5000, where: {item: Housings}}
  # From the goal: 'Get 5,000 housings within 60 days for at most $120,000, from ISO 9001 certified
  # suppliers.'
  cost: {each: price, prefer: low, at_most: 120000, unit: USD}
  # From the goal: 'Get 5,000 housings within 60 days for at most $120,000, from ISO 9001 certified
  # suppliers.'
  lead_time: {highest: days, at_most: 60, unit: days, prefer: low}

# A supplier without this cannot be used.
# From the goal: 'Get 5,000 housings within 60 days for at most $120,000, from ISO 9001 certified
# suppliers.'
only:
  certified:
    - ISO 9001

# Your own rules, in your files' words. Only a reviewer checks them.
constraints:
  - Drawings must stay confidential.

# Each row is a capability. Check that each column means what its name says.
tables:
  - path: quotes.csv
    participant: Supplier
    capability: Part
    facts: {price: Unit price, min_quantity: MOQ, days: Lead time, certified: Certificates,
      item: Part}

# Quotes are the files' own words. Check whose they are, and what each number means. A fact that
# is null is unknown: fill it in, or no plan can use that offer.
participants:
  - id: our_team
    name: Our team
    about: Those who want the goal reached.
  - id: alder_castings_inc
    name: Alder Castings, Inc.
    capabilities:
      - id: cast_up
        description: Can cast up
        source: calls
        quote: Alder Castings, Inc. can cast up to 3,000 housings.
      - id: asks_each
        description: Asks each and
        source: calls
        quote: Alder asks $21.50 each and a tooling fee of $4,000.
      - id: delivers_days
        description: Delivers in days
        source: calls
        quote: Alder delivers in 42 days and is ISO 9001 certified.
    conditions:
      - source: calls
        quote: Alder wants 30% up front.
  - id: birch
    name: Birch
    capabilities:
      - id: cast_up
        description: Can cast up
        source: calls
        quote: Birch can cast up to 4,000 housings at $23.80 each in 35 days.
      - id: holds
        description: Holds
        source: calls
        quote: Birch holds ISO 9001.
    conditions:
      - source: calls
        quote: Birch is not NSF 61 approved.
  - id: cedar
    name: Cedar
    capabilities:
      - id: test_castings
        description: Can test castings
        source: calls
        quote: Cedar can test castings.

# What the quotes are checked against. Models see only the quotes.
sources:
  - id: calls
    text: '# Calls


      Alder Castings, Inc. can cast up to 3,000 housings. Alder asks $21.50 each and a tooling
      fee of

      $4,000. Alder delivers in 42 days and is ISO 9001 certified. Alder wants 30% up front.


      Birch can cast up to 4,000 housings at $23.80 each in 35 days. Birch holds ISO 9001.

      Birch is not NSF 61 approved. The weather was fine.


      Cedar can test castings. Drawings must stay confidential.

      '

# To check:
# - 'Alder' is taken to be 'Alder Castings, Inc.'.

# Missing:
# - No word on certificates for Cedar.
# - No capacity for Alder Castings, Inc., Birch, Cedar.
