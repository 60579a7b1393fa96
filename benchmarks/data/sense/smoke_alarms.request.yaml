goal: Get a working smoke alarm into each of the 600 privately rented flats above the town's shops.
context: There were five fires in these flats last year, and in four no alarm sounded. Many tenants work nights or speak little English, and few open the door to a uniform. Nobody may enter without the tenant's consent.
participants:
- id: fire_service
  about: The prevention team at the town fire station.
  capabilities:
  - {id: alarm_stock, description: Holds alarms to give away., source: fire_review, quote: has 350 ten-year alarms in store}
  - {id: fitting_lessons, description: Teaches people to fit alarms., source: fire_review, quote: can teach anyone to site and fit one in an hour}
- id: housing_office
  about: The council's private renting team.
  capabilities:
  - {id: landlord_notices, description: Can require landlords to fit alarms., source: fire_review, quote: can serve notice on a landlord to fit alarms}
  - {id: penalty_income, description: Has money from fines., source: fire_review, quote: holds 6500 from housing penalties}
- id: letting_agents
  about: Four agencies that manage most of the flats.
  capabilities:
  - {id: routine_visits, description: Visit flats by appointment., source: canvass, quote: inspect 420 of the flats twice a year}
- id: migrant_association
  about: A community group that many tenants belong to.
  capabilities:
  - {id: door_volunteers, description: Has volunteers whom tenants trust., source: canvass, quote: has volunteers who speak seven languages}
  - {id: dance_troupe, description: Performs at festivals., source: canvass, quote: runs a folk dance troupe}
- id: gas_engineers
  about: A heating firm that does landlords' safety checks.
  capabilities:
  - {id: fit_on_visit, description: Can fit alarms during yearly checks., source: canvass, quote: would fit an alarm for 8 during the yearly gas check}
- id: shopkeepers
  about: The traders on the ground floors.
  capabilities:
  - {id: counter_pickup, description: Can hand out alarms., source: canvass, quote: would hand out alarms over the counter}
sources:
- {id: fire_review, text: 'The station has 350 ten-year alarms in store and can teach anyone to site and fit one in an hour. The council can serve notice on a landlord to fit alarms and holds 6500 from housing penalties.'}
- {id: canvass, text: 'The agents inspect 420 of the flats twice a year. The association has volunteers who speak seven languages and runs a folk dance troupe. The heating firm would fit an alarm for 8 during the yearly gas check. Most traders would hand out alarms over the counter.'}
