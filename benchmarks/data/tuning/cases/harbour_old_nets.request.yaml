goal: Clear the worn-out fishing nets from the quay and stop them piling up again.
context: About fourteen tonnes lie behind the ice house. Landfill is expensive, and recyclers take only
  nylon that has been stripped of rope and lead.
participants:
- id: skippers
  about: The association of the harbour's twenty boats.
  capabilities:
  - id: crew_time
    description: Has crews ashore in bad weather.
    source: notes
    quote: crews are ashore forty days a winter
  - id: fish
    description: Lands fresh fish.
    source: notes
    quote: can spare boxes of fish
- id: net_loft
  about: A firm of net makers.
  capabilities:
  - id: stripping
    description: Takes nets apart and sorts them.
    source: notes
    quote: strips and sorts old gear
  - id: mending
    description: Mends nets and teaches mending.
    source: notes
    quote: mends trawls and has taught apprentices
- id: recycler
  about: A nylon recycling plant.
  capabilities:
  - id: buys_nylon
    description: Collects and buys clean nylon.
    source: notes
    quote: collects and pays for clean nylon by the tonne
- id: harbour_office
  about: The harbour authority.
  capabilities:
  - id: shed
    description: Has a shed and a baler.
    source: notes
    quote: an empty shed with a baler
  - id: dues
    description: Can spend harbour dues on waste.
    source: notes
    quote: a waste budget from harbour dues
- id: growers
  about: A co-operative of fruit growers inland.
  capabilities:
  - id: lorry
    description: Has a lorry and uses netting over crops.
    source: notes
    quote: own a lorry and buy bird netting every spring
  - id: crates
    description: Has spare crates.
    source: notes
    quote: hundreds of surplus crates
- id: coast_trust
  about: A marine conservation charity.
  capabilities:
  - id: contacts
    description: Knows who reuses netting.
    source: notes
    quote: knows farms and sports clubs that want netting
sources:
- id: notes
  text: The crews are ashore forty days a winter and can spare boxes of fish, but are short of crates.
    The loft strips and sorts old gear; it also mends trawls and has taught apprentices. The plant collects
    and pays for clean nylon by the tonne. The harbour has an empty shed with a baler and a waste budget
    from harbour dues. The growers own a lorry and buy bird netting every spring, and have hundreds of
    surplus crates. The trust knows farms and sports clubs that want netting.
