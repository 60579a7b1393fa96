goal: Stop old sofas, mattresses and fridges from piling up in the stairwells of three tower blocks.
context: The fire service has issued a warning about blocked landings. Few tenants have a car, the tip is five miles away, and about thirty large items are thrown out each month.
participants:
- id: landlord
  about: The housing association that owns the blocks.
  capabilities:
  - id: estate_budget
    description: Has money for keeping common areas clear.
    source: walkabout
    quote: 8000 a year for clearing common areas
  - id: garages
    description: Has empty lock-up garages.
    source: walkabout
    quote: six garages stand empty
  - id: caretakers
    description: Employs caretakers on site.
    source: walkabout
    quote: two caretakers walk the landings daily
- id: tenants
  about: The tenants' association.
  capabilities:
  - id: floor_reps
    description: Has a contact on every floor.
    source: walkabout
    quote: a rep on every floor
  - id: lifters
    description: Has members who can lift and drive.
    source: walkabout
    quote: ten members who can lift and drive
- id: reuse_charity
  about: A charity that resells used furniture.
  capabilities:
  - id: van_crew
    description: Collects from homes with a van and crew.
    source: letter
    quote: a tail-lift van with a crew of two
  - id: shop
    description: Sells usable items cheaply.
    source: letter
    quote: our shop sells whatever is sound
  - id: spare_van
    description: Has a second van that it can hire out.
    source: letter
    quote: a second van that is parked at weekends
- id: city_waste
  about: The city's waste department.
  capabilities:
  - id: tip_permits
    description: Can waive tipping charges.
    source: letter
    quote: the city will waive tipping charges
  - id: rounds
    description: Runs bulky waste rounds.
    source: letter
    quote: its own bulky round has a six-week wait
sources:
- id: walkabout
  text: The association sets aside 8000 a year for clearing common areas. Its two caretakers walk the landings daily, and six garages stand empty. The tenants have a rep on every floor and ten members who can lift and drive.
- id: letter
  text: We run a tail-lift van with a crew of two and own a second van that is parked at weekends. We are short of storage, though our shop sells whatever is sound. We hear that the city will waive tipping charges for the estate, since its own bulky round has a six-week wait.
