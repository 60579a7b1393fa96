goal: Bring returns on our online walking boots down from 31 per cent to under 20 without losing sales.
context: Three quarters come back marked "wrong size", and each costs us 14. Our boots run narrow and sizing differs between models. Free returns are staying, and the designs are fixed until next year.
participants:
- id: boot_brand
  about: A small footwear company that sells only online.
  capabilities:
  - {id: returns_data, description: Knows what was returned and why., source: ops_review, quote: has reasons and sizes for 9000 returns}
  - {id: support_team, description: Can talk to buyers., source: ops_review, quote: three support staff are quiet in the mornings}
  - {id: podcast, description: Makes a walking podcast., source: ops_review, quote: the podcast has 4000 listeners}
- id: factory
  about: The contract manufacturer.
  capabilities:
  - {id: inside_measures, description: Can supply true dimensions., source: supplier_calls, quote: can give inside measurements for every model}
  - {id: fit_insoles, description: Makes insoles that adjust fit., source: supplier_calls, quote: can add two thicknesses of insole for 90p a pair}
- id: scanning_startup
  about: Makes a foot-measuring phone app.
  capabilities:
  - {id: size_widget, description: Recommends a size from a photo., source: supplier_calls, quote: recommends a size from a phone photo for 400 a month}
  conditions:
  - {source: supplier_calls, quote: needs inside measurements first}
- id: hostel_network
  about: Thirty hostels in walking country.
  capabilities:
  - {id: try_on_racks, description: Can keep sample boots for trying., source: supplier_calls, quote: would keep a try-on rack for five per cent commission}
  conditions:
  - Will not hold stock for sale or take payments.
- id: boot_fitter
  about: A self-employed fitting specialist.
  capabilities:
  - {id: fitting_course, description: Teaches remote fitting., source: supplier_calls, quote: teaches staff to fit boots over a video call}
sources:
- {id: ops_review, text: 'The company has reasons and sizes for 9000 returns. Our three support staff are quiet in the mornings. Marketing adds that the podcast has 4000 listeners.'}
- {id: supplier_calls, text: 'The factory can give inside measurements for every model and can add two thicknesses of insole for 90p a pair. The app recommends a size from a phone photo for 400 a month, and needs inside measurements first. The hostels would keep a try-on rack for five per cent commission. The fitter teaches staff to fit boots over a video call.'}
