goal: Stop cooking fat from blocking the shared drain that keeps closing the restaurants in the old arcade.
context: The drain blocked seven times last year, and each time all fourteen kitchens lost an evening's trade. The arcade is listed, so its floor cannot be dug up. Only a licensed carrier may take waste oil away.
participants:
- id: arcade_restaurants
  about: Fourteen independent restaurants and takeaways.
  capabilities:
  - {id: kitchen_porters, description: Have staff who clean down nightly., source: tenants_meeting, quote: porters clean down every night}
  - {id: used_oil, description: Produce used frying oil., source: tenants_meeting, quote: throw out 900 litres of frying oil a month}
  - {id: event_catering, description: Can cater for events., source: tenants_meeting, quote: can cater for parties of two hundred}
- id: landlord
  about: The property company that owns the arcade.
  capabilities:
  - {id: service_charge, description: Can spread costs across tenants., source: tenants_meeting, quote: can spread a cost over three years of service charge}
  - {id: rear_yard, description: Has an unused yard., source: tenants_meeting, quote: has an empty yard where the drain comes out}
- id: drainage_contractor
  about: The firm called out for each blockage.
  capabilities:
  - {id: planned_jetting, description: Cleans drains on a schedule., source: quotations, quote: offers monthly jetting before opening hours}
  - {id: grease_traps, description: Installs grease traps., source: quotations, quote: fits under-sink traps or one large outdoor separator}
- id: biodiesel_plant
  about: A small refiner of waste oils.
  capabilities:
  - {id: oil_collection, description: Collects and pays for used oil., source: quotations, quote: is a licensed carrier and pays 35p a litre}
- id: water_company
  about: The operator of the public sewer.
  capabilities:
  - {id: kitchen_training, description: Trains kitchen staff., source: quotations, quote: trains kitchen staff to scrape and dry-wipe pans}
sources:
- {id: tenants_meeting, text: 'The tenants said that their porters clean down every night and that they throw out 900 litres of frying oil a month. Together they can cater for parties of two hundred. The landlord can spread a cost over three years of service charge and has an empty yard where the drain comes out.'}
- {id: quotations, text: 'The contractor offers monthly jetting before opening hours and fits under-sink traps or one large outdoor separator. The refiner is a licensed carrier and pays 35p a litre. The water company trains kitchen staff to scrape and dry-wipe pans.'}
