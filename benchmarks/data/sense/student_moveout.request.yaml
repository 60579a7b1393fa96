goal: Keep the pavements clear of dumped furniture and bedding when 4000 students move out at the end of June.
context: Last year it took three weeks to shift 110 tonnes, much of it usable. Nearly all leases end on the same day and few students have cars. Sofas without a fire label cannot be passed on.
participants:
- id: street_cleansing
  about: The council service that gets the complaints.
  capabilities:
  - {id: extra_crews, description: Can put on extra collections., source: debrief, quote: can field two extra lorries for ten days}
  - {id: cleanup_budget, description: Can spend its clean-up money earlier., source: debrief, quote: could spend the 15000 clean-up budget on prevention}
- id: students_union
  about: The university's student body.
  capabilities:
  - {id: messaging, description: Reaches every student., source: debrief, quote: can message every student house}
  - {id: freshers_sale, description: Can run a sale in September., source: debrief, quote: would run a sale for new arrivals}
  - {id: summer_ball, description: Organises a ball., source: debrief, quote: is busy with the summer ball}
- id: landlords_forum
  about: Owners of two thirds of the student houses.
  capabilities:
  - {id: leave_it_scheme, description: Can let goods stay for the next tenants., source: partners, quote: would let tagged items stay for the next tenants}
  - {id: staggered_dates, description: Can spread out leaving days., source: partners, quote: could spread checkouts over a fortnight}
- id: hospice_shops
  about: A charity with a furniture shop.
  capabilities:
  - {id: doorstep_vans, description: Collects saleable goods., source: partners, quote: has three vans for booked doorstep collections}
  conditions:
  - {source: partners, quote: takes no mattresses or duvets}
- id: storage_firm
  about: A self-storage company.
  capabilities:
  - {id: summer_units, description: Stores goods over the summer., source: partners, quote: offers twenty containers at half price}
  conditions:
  - Must be emptied by 1 October.
sources:
- {id: debrief, text: 'The council can field two extra lorries for ten days and could spend the 15000 clean-up budget on prevention. The union can message every student house and would run a sale for new arrivals, though it is busy with the summer ball.'}
- {id: partners, text: 'Landlords would let tagged items stay for the next tenants and could spread checkouts over a fortnight. The hospice has three vans for booked doorstep collections but takes no mattresses or duvets. The storage firm offers twenty containers at half price.'}
