goal: Get clean bed linen to the ski village's eighteen guesthouses in time for every Saturday changeover.
context: The laundry that served the village closed in October. About 900 kilos of sheets come off the beds on Saturday morning, and guests arrive from four. The guesthouses own two sets per bed and have only domestic machines. The pass sometimes shuts for a day.
participants:
- id: guesthouses
  about: The association of family-run guesthouses.
  capabilities:
  - id: joint_purse
    description: Can raise money from its members.
    source: owners_evening
    quote: each house would put in 150 a month
  - id: housekeepers
    description: Has staff with free hours midweek.
    source: owners_evening
    quote: housekeepers are idle on Tuesdays and Wednesdays
  - id: attic_rooms
    description: Has rooms that are too plain to let.
    source: owners_evening
    quote: eleven attic rooms that never sell
- id: grand_hotel
  about: The village's one large hotel.
  capabilities:
  - id: laundry_plant
    description: Has an industrial laundry with spare hours.
    source: enquiries
    quote: its washers and ironer stand still after two o'clock
  - id: laundry_crew
    description: Employs trained laundry workers.
    source: enquiries
    quote: a laundry crew of five
- id: city_laundry
  about: A commercial laundry below the pass.
  capabilities:
  - id: contract_wash
    description: Washes and returns customers' linen.
    source: enquiries
    quote: wash and return by the kilo
  - id: hire_stock
    description: Hires out its own linen.
    source: enquiries
    quote: hire out sheets from its own stock
- id: bus_company
  about: The operator of the valley bus.
  capabilities:
  - id: freight_hold
    description: Carries cages on scheduled buses.
    source: enquiries
    quote: four roll cages in the hold of each bus
- id: municipality
  about: The village administration.
  capabilities:
  - id: old_washhouse
    description: Owns an empty building with water and power.
    source: enquiries
    quote: the old wash-house still has drains and three-phase power
- id: tourist_office
  about: The resort's marketing and quality body.
  capabilities:
  - id: quality_visits
    description: Inspects accommodation.
    source: enquiries
    quote: inspects every house once a season
sources:
- id: owners_evening
  text: Owners said that each house would put in 150 a month. Most housekeepers are idle on Tuesdays and Wednesdays. Between them the houses have eleven attic rooms that never sell.
- id: enquiries
  text: The hotel has a laundry crew of five, yet its washers and ironer stand still after two o'clock; it cannot find beds for seasonal staff. The city laundry will wash and return by the kilo or hire out sheets from its own stock. There is space for four roll cages in the hold of each bus. The mayor's office confirms that the old wash-house still has drains and three-phase power. The tourist office inspects every house once a season.
