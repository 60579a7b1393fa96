goal: Find a way for the 180 flats in our block to get their parcels without them piling up in the entrance hall.
context: Around seventy arrive daily while people are out. The fire inspector has given us until March to keep the hall clear. There is no concierge, and service charges cannot go up this year.
participants:
- id: leaseholders
  about: The residents' management company.
  capabilities:
  - {id: home_workers, description: Has neighbours who are in all day., source: board_minutes, quote: nineteen people who work from home would take in parcels}
  - {id: roof_garden, description: Looks after a roof garden., source: board_minutes, quote: keeps the roof garden planted}
- id: freeholder
  about: The owner of the building.
  capabilities:
  - {id: old_boiler_room, description: Has an empty fire-rated room., source: board_minutes, quote: the old boiler room is empty and has a fire door}
  - {id: improvement_fund, description: Can pay for one-off works., source: board_minutes, quote: would put in 6000 once}
  conditions:
  - {source: board_minutes, quote: nothing may be fixed to the front of the building}
- id: locker_company
  about: An operator of parcel lockers.
  capabilities:
  - {id: free_lockers, description: Installs lockers at its own cost., source: offers, quote: installs eighty lockers free where the public can reach them}
- id: corner_shop
  about: The convenience store opposite.
  capabilities:
  - {id: holds_parcels, description: Keeps parcels for collection., source: offers, quote: would hold parcels until eleven at night}
  conditions:
  - {source: offers, quote: no more than forty at a time}
- id: bike_couriers
  about: A cargo bike cooperative.
  capabilities:
  - {id: evening_round, description: Receives parcels and delivers them later., source: offers, quote: can receive at their depot and deliver after six for 1 a parcel}
- id: entry_installer
  about: The firm that maintains the door entry system.
  capabilities:
  - {id: coded_door, description: Fits logged access to a room., source: offers, quote: fits a code lock and camera for 2400}
sources:
- {id: board_minutes, text: 'Our poll found that nineteen people who work from home would take in parcels. The company keeps the roof garden planted. The freeholder says the old boiler room is empty and has a fire door, and would put in 6000 once, but nothing may be fixed to the front of the building.'}
- {id: offers, text: 'The locker firm installs eighty lockers free where the public can reach them. The shop would hold parcels until eleven at night, no more than forty at a time. The couriers can receive at their depot and deliver after six for 1 a parcel. The installer fits a code lock and camera for 2400.'}
