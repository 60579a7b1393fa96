# A sourcing decision from a spreadsheet of quotes. Put your own in suppliers.csv.
#   planloop options request.yaml    the best orders within the limits, with no model
#   planloop run request.yaml        plans built on them, checked and logged
goal: Get 5,000 pump housings to the plant within 60 days, for at most $120,000.
policy: sourcing
vocabulary: procurement

participants:
  - id: plant
    name: Pump plant
    about: The buyer, a plant that builds pumps and needs the housings.

tables:                          # each row is one supplier's offer
  - path: suppliers.csv          # .csv, .tsv or .xlsx
    participant: Supplier        # column headings
    capability: Part
    description: Notes
    facts:                       # a name for each column that counts
      price: Unit price
      tooling: Tooling
      days: Lead time
      certified: Certificates
      min_quantity: MOQ          # these three names bound a quantity
      max_quantity: Capacity
      step: Pack size

measures:                        # worked out for every plan; the first with `prefer` ranks them
  housings: {each: 1, at_least: 5000}
  cost: {each: price, once: tooling, at_most: 120000, unit: USD, prefer: low}
  lead_time: {highest: days, at_most: 60, unit: days, prefer: low}

only: {certified: ISO 9001}
