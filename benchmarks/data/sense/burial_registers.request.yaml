goal: Let families find a grave in the town cemetery within a day instead of waiting two months.
context: Some 38000 burials are recorded only in handwritten ledgers, in date order. One clerk answers every enquiry. The ledgers may not leave the town hall, and a third of the graves have no stone.
participants:
- id: family_history_society
  about: Amateur genealogists, who asked for this plan.
  capabilities:
  - {id: transcribers, description: Can read old handwriting., source: committee, quote: twenty members read Victorian handwriting}
  - {id: guided_walks, description: Leads history walks., source: committee, quote: leads summer walks round the old town}
- id: cemetery_office
  about: The council office with the ledgers and the backlog.
  capabilities:
  - {id: plot_plans, description: Holds the ledgers and plot plans., source: committee, quote: holds 52 ledgers and the numbered plot plans}
  - {id: search_fees, description: Can spend its search income., source: committee, quote: may spend the 4000 it takes in search fees}
- id: county_archive
  about: The county record office.
  capabilities:
  - {id: portable_scanner, description: Lends a book scanner., source: approaches, quote: lends a portable book scanner}
  - {id: indexing_class, description: Teaches indexing., source: approaches, quote: teaches volunteers to build a surname index}
- id: genealogy_site
  about: A subscription website for family research.
  capabilities:
  - {id: index_for_licence, description: Indexes records in return for rights., source: approaches, quote: scans and indexes on site for a ten-year licence}
- id: computing_department
  about: A university computing department.
  capabilities:
  - {id: handwriting_reader, description: Turns page images into text., source: approaches, quote: has software that reads nine handwritten names in ten}
- id: funeral_directors
  about: The town's oldest undertaker.
  capabilities:
  - {id: name_cards, description: Has its own index of burials., source: approaches, quote: keeps typed surname cards with plot numbers back to 1921}
sources:
- {id: committee, text: 'The society reported that twenty members read Victorian handwriting; it also leads summer walks round the old town. The office holds 52 ledgers and the numbered plot plans, and may spend the 4000 it takes in search fees.'}
- {id: approaches, text: 'The archive lends a portable book scanner and teaches volunteers to build a surname index. The website scans and indexes on site for a ten-year licence. The university has software that reads nine handwritten names in ten. The undertaker keeps typed surname cards with plot numbers back to 1921.'}
