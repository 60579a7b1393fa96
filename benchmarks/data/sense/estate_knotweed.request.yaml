goal: Clear the knotweed that is spreading from a disused railway cutting into the gardens of forty houses.
context: Three house sales have fallen through because of it. Cutting it by hand has only spread it. Herbicide may be used only by certificate holders, and dug soil counts as controlled waste.
participants:
- id: residents_association
  about: The households that back on to the cutting.
  capabilities:
  - {id: work_parties, description: Can turn out volunteers., source: street_meeting, quote: fifteen neighbours would work one Saturday a month}
  - {id: subscription, description: Can raise a yearly sum., source: street_meeting, quote: each house would give 60 a year}
- id: county_estates
  about: The county office that owns the cutting.
  capabilities:
  - {id: land_licence, description: Can permit work on the land., source: letters, quote: can license work or grazing in the cutting}
  - {id: boundary_budget, description: Has money for nuisance on its land., source: letters, quote: holds 9000 for boundary nuisances}
- id: weed_contractor
  about: A specialist in invasive plants.
  capabilities:
  - {id: stem_injection, description: Treats knotweed under guarantee., source: letters, quote: injects stems over three seasons with a guarantee}
  - {id: dig_and_bury, description: Excavates infested ground., source: letters, quote: can dig out the roots and seal them on site}
- id: land_college
  about: A college of horticulture.
  capabilities:
  - {id: spraying_certificate, description: Trains and certifies sprayers., source: letters, quote: runs a three-day herbicide certificate}
  - {id: floristry, description: Teaches flower arranging., source: letters, quote: has places on its floristry evenings}
- id: goat_keeper
  about: A smallholder who hires out animals for scrub clearance.
  capabilities:
  - {id: browsing_herd, description: Grazes down regrowth., source: street_meeting, quote: thirty goats that eat the shoots all summer}
sources:
- {id: street_meeting, text: 'On a show of hands, fifteen neighbours would work one Saturday a month and each house would give 60 a year. A smallholder offered thirty goats that eat the shoots all summer.'}
- {id: letters, text: 'The county can license work or grazing in the cutting and holds 9000 for boundary nuisances. The contractor injects stems over three seasons with a guarantee, or can dig out the roots and seal them on site. The college runs a three-day herbicide certificate and has places on its floristry evenings.'}
