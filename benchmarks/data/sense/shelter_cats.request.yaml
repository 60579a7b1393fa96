goal: Get the average stay of older cats at our rescue down from five months to six weeks.
context: Twenty-eight of our forty pens hold cats over ten, so we are turning strays away. Visitors say they worry about vet bills. We are down a farm track and open only on weekday afternoons. Every home must be checked first.
participants:
- id: cat_rescue
  about: A small independent shelter.
  capabilities:
  - {id: home_checkers, description: Vets new homes., source: trustees, quote: five volunteers do home checks}
  - {id: legacy, description: Has a gift to spend on older animals., source: trustees, quote: a legacy of 11000 is reserved for elderly cats}
- id: vet_practice
  about: The surgery that treats the cats.
  capabilities:
  - {id: fixed_price_care, description: Offers capped care costs., source: responses, quote: would cover routine care for 15 a month per cat}
  - {id: puppy_classes, description: Runs puppy classes., source: responses, quote: runs puppy classes on Mondays}
  conditions:
  - {source: responses, quote: surgery is not included}
- id: retirement_housing
  about: A landlord with 300 sheltered flats.
  capabilities:
  - {id: tenant_fosterers, description: Has tenants who want a pet., source: responses, quote: has thirty tenants who would like a cat}
  conditions:
  - {source: responses, quote: the rescue must take a cat back if its keeper falls ill}
- id: pet_superstore
  about: A shop on the retail park.
  capabilities:
  - {id: weekend_pens, description: Can host cats where shoppers see them., source: responses, quote: offers four quiet pens at weekends}
- id: local_paper
  about: The weekly newspaper.
  capabilities:
  - {id: pet_column, description: Can feature animals., source: responses, quote: would photograph and profile two cats a week}
- id: city_shelter
  about: A large rehoming centre an hour away.
  capabilities:
  - {id: indoor_waiting_list, description: Has checked adopters waiting., source: trustees, quote: has sixty checked households waiting for calm indoor cats}
sources:
- {id: trustees, text: 'At present five volunteers do home checks, and a legacy of 11000 is reserved for elderly cats. The city centre has sixty checked households waiting for calm indoor cats.'}
- {id: responses, text: 'The vet would cover routine care for 15 a month per cat, though surgery is not included; it also runs puppy classes on Mondays. The landlord has thirty tenants who would like a cat, but the rescue must take a cat back if its keeper falls ill. The store offers four quiet pens at weekends. The paper would photograph and profile two cats a week.'}
