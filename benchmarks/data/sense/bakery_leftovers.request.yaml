goal: Stop throwing away ninety loaves a day across our three bakery shops.
context: The waste costs us about 700 a week in ingredients and bin charges. Bakers guess tomorrow's numbers, and shelves that look bare put customers off. Anything that has touched meat cannot go to animals.
participants:
- id: bakery
  about: A family bakery with three shops.
  capabilities:
  - {id: till_history, description: Has detailed sales records., source: owner_notes, quote: two years of hourly till data}
  - {id: idle_ovens, description: Has spare oven time., source: owner_notes, quote: ovens stand empty after eleven}
  - {id: van, description: Has a van on the road at closing time., source: owner_notes, quote: the van calls at each shop at five}
- id: microbrewery
  about: A brewery on the same trading estate.
  capabilities:
  - {id: bread_beer, description: Brews with stale bread., source: ring_round, quote: would buy 150 kilos a week for brewing}
  - {id: tap_room, description: Hosts quiz nights., source: ring_round, quote: holds a quiz in its tap room}
  conditions:
  - {source: ring_round, quote: only if sliced and dried and free of nuts}
- id: night_shelter
  about: A hostel with forty beds.
  capabilities:
  - {id: takes_bread, description: Can serve donated bread., source: ring_round, quote: can use thirty loaves a day}
  conditions:
  - Cannot collect.
- id: surplus_app
  about: An app that sells end-of-day food.
  capabilities:
  - {id: evening_bags, description: Sells discounted bags to nearby users., source: ring_round, quote: lists closing-time bags to 6000 local users}
- id: bookkeeper
  about: The firm that does our accounts.
  capabilities:
  - {id: forecast_sheet, description: Builds demand forecasts., source: owner_notes, quote: could build a daily bake forecast and show the bakers how to use it}
- id: pig_farm
  about: A farm two miles out.
  capabilities:
  - {id: feed_pickup, description: Collects bread for feed., source: ring_round, quote: collects plain bread free twice a week}
sources:
- {id: owner_notes, text: 'We have two years of hourly till data. The ovens stand empty after eleven, and the van calls at each shop at five. Our bookkeeper could build a daily bake forecast and show the bakers how to use it.'}
- {id: ring_round, text: 'The brewery would buy 150 kilos a week for brewing, only if sliced and dried and free of nuts; it also holds a quiz in its tap room. The shelter can use thirty loaves a day. The app lists closing-time bags to 6000 local users for a quarter of the price. The farm collects plain bread free twice a week.'}
