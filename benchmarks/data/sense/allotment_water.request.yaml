goal: Keep 64 allotments watered through the summer now that our mains tap is being cut off.
context: The leaking supply pipe will be capped in May and would cost 30000 to replace. We use about 250 cubic metres a season. The site has no electricity, and many plot holders are too old to carry cans far.
participants:
- id: allotment_society
  about: The plot holders.
  capabilities:
  - {id: weekend_labour, description: Can dig and lay pipe., source: spring_meeting, quote: a dozen members can dig trenches and lay pipe}
  - {id: savings, description: Has modest reserves., source: spring_meeting, quote: has 4200 in the bank}
  - {id: produce_show, description: Holds a vegetable show., source: spring_meeting, quote: holds its produce show in September}
- id: warehouse
  about: The furniture depot just uphill.
  capabilities:
  - {id: roof_runoff, description: Can divert rain from a large roof., source: asking_around, quote: would let us tap the downpipes of its 2000 square metre roof}
  conditions:
  - {source: asking_around, quote: no tanks on its own land}
- id: juice_factory
  about: A soft drinks bottler.
  capabilities:
  - {id: spare_tanks, description: Gives away clean containers., source: asking_around, quote: gives away fifty 1000-litre tanks a year}
- id: canal_trust
  about: Runs the canal along the bottom fence.
  capabilities:
  - {id: draw_permit, description: Can permit taking water., source: asking_around, quote: permits drawing five cubic metres a day}
  conditions:
  - {source: asking_around, quote: not during a drought order}
- id: pump_supplier
  about: An agricultural water engineer.
  capabilities:
  - {id: solar_pump, description: Fits off-grid pumps., source: asking_around, quote: fits a solar pump for 1900}
  - {id: shallow_well, description: Sinks wells., source: asking_around, quote: sinks a shallow well with a hand pump for 3800}
- id: tree_surgeons
  about: A local tree firm.
  capabilities:
  - {id: woodchip, description: Delivers mulch that cuts watering., source: spring_meeting, quote: will tip woodchip for nothing}
sources:
- {id: spring_meeting, text: 'The society has 4200 in the bank, and a dozen members can dig trenches and lay pipe. It holds its produce show in September. The tree firm will tip woodchip for nothing.'}
- {id: asking_around, text: 'The depot would let us tap the downpipes of its 2000 square metre roof but wants no tanks on its own land. The bottler gives away fifty 1000-litre tanks a year. The trust permits drawing five cubic metres a day, though not during a drought order. The engineer fits a solar pump for 1900 or sinks a shallow well with a hand pump for 3800.'}
