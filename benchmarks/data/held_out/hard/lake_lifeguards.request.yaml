goal: Have the swimming beach at the quarry lake watched on every summer weekend.
context: Two swimmers had to be pulled out last August. The beach belongs to a campsite whose staff have no rescue training.
participants:
- id: campsite
  about: The campsite that owns the beach.
  capabilities:
  - {id: summer_staff, description: Employs seasonal staff., source: site_visit, quote: eight seasonal staff who swim well}
  - {id: boat_shed, description: Has a lakeside shed and slipway., source: site_visit, quote: an empty boat shed with a slipway}
  - {id: gate_takings, description: Takes an entry fee., source: site_visit, quote: charges day visitors at the gate}
- id: rescue_club
  about: A volunteer lifesaving club.
  capabilities:
  - {id: patrols, description: Has qualified lifeguards., source: site_visit, quote: fourteen qualified lifeguards}
  - {id: instructors, description: Teaches open-water rescue., source: site_visit, quote: two instructors in open-water rescue}
- id: district
  about: The district's leisure department.
  capabilities:
  - {id: safety_money, description: Has money for water safety., source: site_visit, quote: 5000 for water safety}
  - {id: inspection, description: Inspects bathing places., source: site_visit, quote: inspects bathing places}
sources:
- {id: site_visit, text: 'The campsite has eight seasonal staff who swim well and an empty boat shed with a slipway, and it charges day visitors at the gate. The club has fourteen qualified lifeguards and two instructors in open-water rescue, but nowhere to keep its boat. The district holds 5000 for water safety and inspects bathing places.'}
