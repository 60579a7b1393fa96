goal: Find a use for the six tonnes of spent grain that the railway-arch brewery sends to landfill every week.
context: Wet grain sours within two days, and the neighbours complain of the smell. Skips cost 1400 a month. The yard holds three bins at most, and the brewery has no lorry.
participants:
- id: brewery
  about: A craft brewery in two railway arches.
  capabilities:
  - id: fresh_grain
    description: Has food-grade spent grain on brew days.
    source: site_visit
    quote: mashes out on Monday, Wednesday and Friday
  - id: skip_budget
    description: Can redirect what it spends on skips.
    source: site_visit
    quote: the skip money could go to any better outlet
  - id: spare_arch
    description: Has a warm, half-empty arch.
    source: site_visit
    quote: the second arch is warm and half empty
  - id: taproom
    description: Sells food and drink to the public.
    source: site_visit
    quote: a taproom with a small kitchen
- id: cattle_farm
  about: A beef farm nine miles out of town.
  capabilities:
  - id: herd
    description: Can feed wet grain to its cattle.
    source: ring_round
    quote: 140 cattle that could eat all of it
  - id: trailer
    description: Has a tipping trailer.
    source: ring_round
    quote: a tipping trailer
  - id: beef
    description: Sells its own meat.
    source: ring_round
    quote: butchers its own beef
- id: biogas_plant
  about: An anaerobic digester on the ring road.
  capabilities:
  - id: bin_round
    description: Collects and digests organic waste for a fee.
    source: ring_round
    quote: lifts sealed bins for a gate fee
- id: mushroom_grower
  about: A small producer of oyster mushrooms.
  capabilities:
  - id: cultivation
    description: Knows how to grow mushrooms on by-products.
    source: ring_round
    quote: has grown oysters on grain and sawdust
  - id: market_stalls
    description: Sells at food markets.
    source: ring_round
    quote: sells at three markets
- id: resource_exchange
  about: A non-profit that finds takers for industrial leftovers.
  capabilities:
  - id: taker_network
    description: Knows who can use which by-products.
    source: ring_round
    quote: a list of sixty smallholders and composters
- id: trading_standards
  about: The council's feed and food inspectors.
  capabilities:
  - id: feed_advice
    description: Registers and inspects suppliers of animal feed.
    source: ring_round
    quote: registers feed suppliers free of charge
sources:
- id: site_visit
  text: The brewery mashes out on Monday, Wednesday and Friday. It runs a taproom with a small kitchen, and the second arch is warm and half empty. The owners say the skip money could go to any better outlet.
- id: ring_round
  text: The farm has 140 cattle that could eat all of it, owns a tipping trailer and butchers its own beef. The digester lifts sealed bins for a gate fee. The grower has grown oysters on grain and sawdust and sells at three markets. The exchange keeps a list of sixty smallholders and composters. Trading standards registers feed suppliers free of charge.
