goal: Rid the town museum's costume store of clothes moths before the autumn exhibition.
context: About 900 wool and silk pieces are affected. Insecticide may not touch the collection. The museum has two attendants, no conservator and no freezer.
participants:
- id: museum
  about: The town museum and its attendants.
  capabilities:
  - {id: store_staff, description: Has attendants with time for the store., source: board_paper, quote: two attendants can spare Mondays for the store}
  - {id: event_hall, description: Has a hall that it can lend., source: board_paper, quote: the long gallery stands empty most evenings}
- id: conservator
  about: A freelance textile conservator.
  capabilities:
  - {id: treatment, description: Treats infested textiles without chemicals., source: enquiries, quote: treats textiles in a nitrogen tent}
  - {id: pest_course, description: Teaches pest control to museum staff., source: enquiries, quote: 'teaches staff to trap, bag and clean'}
- id: frozen_foods
  about: A frozen food warehouse on the bypass.
  capabilities:
  - {id: blast_freezer, description: Has a spare deep-freeze container., source: enquiries, quote: an idle container that holds minus 30}
  - {id: box_van, description: Runs a closed van with a driver., source: enquiries, quote: a box van with a driver on Fridays}
- id: heritage_trust
  about: A regional grant-making trust.
  capabilities:
  - {id: care_grant, description: Gives grants for collection care., source: board_paper, quote: collection care grants of up to 6000}
- id: fashion_college
  about: The costume course at the further education college.
  capabilities:
  - {id: student_hands, description: Has students used to handling old garments., source: enquiries, quote: sixteen students who handle period garments}
- id: manor_house
  about: A historic house with its own moth trouble.
  capabilities:
  - {id: quarantine_room, description: Has a sealed spare room., source: enquiries, quote: a sealed room beside its stables}
  - {id: housekeepers, description: Has housekeepers who care for textiles., source: enquiries, quote: three housekeepers who look after its tapestries}
sources:
- {id: board_paper, text: 'Our two attendants can spare Mondays for the store, and the long gallery stands empty most evenings. The trust offers collection care grants of up to 6000.'}
- {id: enquiries, text: 'The conservator treats textiles in a nitrogen tent and teaches staff to trap, bag and clean. The warehouse has an idle container that holds minus 30 and a box van with a driver on Fridays; it wants a venue for customer evenings. The college has sixteen students who handle period garments. The manor has a sealed room beside its stables and three housekeepers who look after its tapestries.'}
