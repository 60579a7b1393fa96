goal: Get repeat prescriptions to housebound patients in the hill villages.
participants:
- id: pharmacy
  capabilities:
  - {id: dispensing, description: Dispenses and bags prescriptions.}
  - {id: van, description: Has a small van.}
- id: post_office
  capabilities:
  - {id: rounds, description: Drives to every village daily.}
- id: surgery
  capabilities:
  - {id: patient_list, description: Knows who is housebound.}
  - {id: nurses, description: Sends district nurses on home visits.}
- id: village_shops
  capabilities:
  - {id: counters, description: Can hold parcels behind the counter.}
  - {id: helpers, description: Know willing neighbours.}
- id: health_board
  capabilities:
  - {id: fund, description: Pays for rural access.}
- id: car_club
  capabilities:
  - {id: drivers, description: Has volunteer drivers.}
