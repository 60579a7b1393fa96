goal: Get sandbags to the forty riverside homes before the autumn floods.
participants:
- id: householders
  capabilities:
  - {id: carry, description: Can carry and stack bags.}
  - {id: barrows, description: Own wheelbarrows.}
- id: quarry
  capabilities:
  - {id: sand, description: Has washed sand to spare.}
  - {id: tipper, description: Delivers by tipper lorry.}
- id: scouts
  capabilities:
  - {id: work_party, description: Turns out for heavy work.}
- id: fire_station
  capabilities:
  - {id: flood_class, description: Teaches how to build a sandbag wall.}
  - {id: pump, description: Has a portable pump.}
- id: town_council
  capabilities:
  - {id: grant, description: Holds a small flood fund.}
  - {id: yard, description: Has a covered yard.}
- id: builders
  capabilities:
  - {id: walling, description: Builds flood barriers.}
