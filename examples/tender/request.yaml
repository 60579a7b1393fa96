# A tender from a bid tab: 8 lines, with 6 suppliers across the columns and their terms beneath.
#   planloop options request.yaml             the best awards, and each scenario's
#   planloop run request.yaml --model none    the same as a logged run, to choose from and export
# When prices change: cp bids_next_week.xlsx bids.xlsx && planloop update last
goal: Award next year's packaging.
as_of: 2027-01-15                  # the day on which certificates must be valid

tender:
  currency: USD
  rates: {EUR: 1.10}               # USD for one EUR
  lines:
    - path: bids.xlsx
      columns: {id: Item, name: Description, quantity: Quantity, unit: Unit, baseline: Last year's price}
  bids:
    - path: bids.xlsx
      columns: {line: Item, price: Unit price, days: Lead time}
      across:                      # each supplier's id, and the heading above its prices
        alder: Alder Packaging
        birch: Birch Paper
        cedar: Cedar Supply
        dorn: Dorn Verpackung
        elm: Elm Industrial
        fir: Fir Pallets

measures:                          # cost ranks the awards
  suppliers: {at_most: 3}
  largest_share: {at_most: 70}     # percent of the cost
only: {certified: ISO 9001}

scenarios:
  single source: {limits: {suppliers: 1, largest_share: 100}}
  keep Alder: {require: [alder]}
  busy year: {set: {quantity: +20%}}
