goal: Get the valley's hill flocks a return on their wool that at least covers the cost of shearing.
context: Shearing costs 1.60 a ewe and a fleece fetches 30p. Twenty tonnes sit in barns. The wool is too coarse for clothing, and raw fleece cannot be sold to the public unwashed.
participants:
- id: hill_graziers
  about: Twenty-six families keeping sheep on the common.
  capabilities:
  - {id: stored_clip, description: Hold two years of wool., source: graziers_minutes, quote: have two clips stored dry}
  - {id: winter_hands, description: Have time to work in winter., source: graziers_minutes, quote: could spare two days a week from November}
  - {id: dog_displays, description: Put on sheepdog displays., source: graziers_minutes, quote: give sheepdog displays for coach parties}
- id: scouring_mill
  about: A wool processor forty miles away.
  capabilities:
  - {id: wash_and_felt, description: Washes and felts wool to order., source: visits, quote: washes and needle-felts lots of a tonne or more}
  - {id: grading_course, description: Teaches fleece grading., source: visits, quote: teaches growers to grade for a better price}
- id: insulation_maker
  about: A maker of natural loft insulation.
  capabilities:
  - {id: supply_contract, description: Buys coarse wool on contract., source: visits, quote: would pay 95p a kilo for graded coarse wool}
- id: garden_centres
  about: A chain of seven garden centres.
  capabilities:
  - {id: shelf_space, description: Can retail wool products., source: visits, quote: would stock felt mulch mats in every branch}
- id: moorland_trust
  about: A charity restoring eroded peat.
  capabilities:
  - {id: gully_budget, description: Buys material for blocking gullies., source: visits, quote: spends 18000 a year on imported coir logs}
- id: rural_lender
  about: A mutual that lends to country businesses.
  capabilities:
  - {id: equipment_loan, description: Lends for shared equipment., source: graziers_minutes, quote: lends up to 20000 to producer groups}
sources:
- {id: graziers_minutes, text: 'Members have two clips stored dry and could spare two days a week from November. A few give sheepdog displays for coach parties. The mutual lends up to 20000 to producer groups.'}
- {id: visits, text: 'The mill washes and needle-felts lots of a tonne or more, and teaches growers to grade for a better price. The insulation maker would pay 95p a kilo for graded coarse wool. The chain would stock felt mulch mats in every branch. The trust spends 18000 a year on imported coir logs and is open to rolled fleece.'}
