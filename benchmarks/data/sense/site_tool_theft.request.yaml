goal: Halve what a housebuilder loses to overnight theft of tools and copper from its three building sites.
context: Eleven break-ins since spring have cost 46000. The sites have no mains power until the roofs are on. Planning conditions forbid floodlights after ten at night.
participants:
- id: housebuilder
  about: A family firm putting up seventy homes.
  capabilities:
  - {id: site_foremen, description: Has a foreman who closes each site., source: loss_review, quote: a foreman locks each gate at six}
  - {id: finished_bungalow, description: Has an empty finished home on each site., source: loss_review, quote: one finished bungalow stands empty on every site}
- id: insurer
  about: The firm's contract works insurer.
  capabilities:
  - {id: prevention_money, description: Contributes to theft prevention., source: loss_review, quote: will pay up to 7000 towards prevention}
  - {id: risk_surveyor, description: Trains site staff in securing stock., source: loss_review, quote: can coach foremen in marking and locking down stock}
- id: security_firm
  about: A regional guarding company.
  capabilities:
  - {id: night_patrols, description: Patrols sites by van., source: enquiries, quote: sends a van round three times a night}
  - {id: camera_towers, description: Hires out monitored cameras., source: enquiries, quote: hires out solar infrared camera towers}
- id: builders_merchant
  about: The merchant that supplies all three sites.
  capabilities:
  - {id: daily_drops, description: Delivers and collects each day., source: enquiries, quote: can drop a day's copper at seven and collect tools at five}
  - {id: kitchen_design, description: Draws kitchen layouts., source: enquiries, quote: draws kitchen plans free of charge}
- id: guardian_agency
  about: An agency that finds occupants for vacant buildings.
  capabilities:
  - {id: live_in_guardians, description: Places resident caretakers., source: enquiries, quote: places vetted adults in empty homes}
sources:
- {id: loss_review, text: 'At present a foreman locks each gate at six, and one finished bungalow stands empty on every site. The insurer will pay up to 7000 towards prevention. Its surveyor can coach foremen in marking and locking down stock.'}
- {id: enquiries, text: 'The guarding company sends a van round three times a night and hires out solar infrared camera towers. The merchant can drop a day''s copper at seven and collect tools at five; it also draws kitchen plans free of charge. The agency places vetted adults in empty homes.'}
