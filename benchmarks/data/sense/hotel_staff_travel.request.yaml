goal: Make sure our late-shift hotel staff have a safe bed to get to without spending their wages on taxis.
context: The kitchen closes at 11.30 and the last bus to town, nine miles off, now leaves at 9.40. Seven people have resigned since it changed. Few drive, and four of the sixteen affected are under eighteen.
participants:
- id: country_hotel
  about: A sixty-room hotel and restaurant.
  capabilities:
  - {id: attic_rooms, description: Has rooms it cannot let to guests., source: managers_note, quote: six attic rooms are too small to let}
  - {id: agency_savings, description: Can redirect money spent on temps., source: managers_note, quote: could move 900 a month from agency cover}
  - {id: spa, description: Runs a spa., source: managers_note, quote: the spa has spare midweek slots}
- id: nursing_home
  about: A care home half a mile down the road.
  capabilities:
  - {id: staff_minibus, description: Runs a minibus to town at night., source: conversations, quote: its minibus goes to town at 10.15 with eight empty seats}
  conditions:
  - {source: conversations, quote: would do a second run only if the driver is paid}
- id: bus_company
  about: The operator of the route.
  capabilities:
  - {id: late_service, description: Can restore a late bus., source: conversations, quote: would add a midnight bus for a guarantee of 60 a night}
- id: wheels_charity
  about: A charity that helps rural workers travel.
  capabilities:
  - {id: moped_loan, description: Lends mopeds., source: conversations, quote: lends mopeds at 20 a week}
  - {id: rider_training, description: Trains new riders., source: conversations, quote: gives the compulsory rider training}
  conditions:
  - Adults only.
- id: holiday_park
  about: A caravan site next door.
  capabilities:
  - {id: staff_caravans, description: Rents caravans by the month., source: conversations, quote: has three older caravans to rent monthly}
sources:
- {id: managers_note, text: 'Our six attic rooms are too small to let. If people stayed with us we could move 900 a month from agency cover. Separately, the spa has spare midweek slots.'}
- {id: conversations, text: 'The home says its minibus goes to town at 10.15 with eight empty seats; it would do a second run only if the driver is paid. The bus company would add a midnight bus for a guarantee of 60 a night. The charity lends mopeds at 20 a week and gives the compulsory rider training. The park has three older caravans to rent monthly, but shuts in January.'}
