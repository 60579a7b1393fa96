goal: Keep the joinery's saw blades and planer knives sharp without posting them away.
context: Posted blades take three weeks to come back, and dull ones scorch the oak. The two workshops share a yard.
participants:
- id: joinery
  about: A six-person staircase joinery.
  capabilities:
  - {id: woodwork, description: 'Builds benches, doors and shelving.', source: yard_talk, quote: can build anything in timber}
  - {id: apprentice, description: Has an apprentice with free afternoons., source: yard_talk, quote: the apprentice is free on Fridays}
- id: toolmaker
  about: A toolmaking shop across the yard.
  capabilities:
  - {id: grinding, description: Sharpens cutting tools., source: yard_talk, quote: can regrind blades and knives}
  - {id: spare_grinder, description: Has a second grinding machine., source: yard_talk, quote: a second grinder sits unused}
sources:
- {id: yard_talk, text: 'The joinery can build anything in timber, and the apprentice is free on Fridays. The toolmaker can regrind blades and knives, and a second grinder sits unused. The toolmaker''s benches and doors are rotting.'}
