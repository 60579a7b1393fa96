goal: Cut the chair time our dental practice loses to missed appointments from 14 hours a week to under five.
context: Check-ups are booked six months ahead and people forget. Many come from villages with three buses a day. Our public contract does not let us fine anyone, and patient details cannot be shared without consent.
participants:
- id: dental_practice
  about: Four dentists and two receptionists.
  capabilities:
  - {id: afternoon_calls, description: Has some time to ring patients., source: practice_meeting, quote: reception has a quiet hour after lunch}
  - {id: standby_list, description: Knows who would come at short notice., source: practice_meeting, quote: 240 patients have asked to be told of cancellations}
  - {id: whitening, description: Sells cosmetic treatment., source: practice_meeting, quote: whitening is selling well}
- id: software_vendor
  about: Supplier of the appointment book.
  capabilities:
  - {id: reply_texts, description: Sends reminders that patients can answer., source: calls, quote: can switch on confirm-or-cancel texts at 4p each}
  - {id: short_booking, description: Can move recalls to self-booking., source: calls, quote: can let patients book themselves a fortnight ahead}
- id: car_scheme
  about: Volunteer drivers serving the villages.
  capabilities:
  - {id: lifts, description: Drives people to appointments., source: calls, quote: has nine drivers for health appointments}
  conditions:
  - {source: calls, quote: needs three days' notice}
- id: health_board
  about: The body that commissions the practice.
  capabilities:
  - {id: access_grant, description: Funds better access., source: practice_meeting, quote: offers up to 5000 for access projects}
  - {id: mobile_surgery, description: Lends a dental van., source: practice_meeting, quote: its dental van is unused on Thursdays}
- id: anxiety_nurse
  about: A freelance nurse who works with frightened patients.
  capabilities:
  - {id: staff_coaching, description: Trains staff to reassure people., source: calls, quote: coaches front-desk teams in keeping nervous patients}
sources:
- {id: practice_meeting, text: 'We noted that reception has a quiet hour after lunch, that 240 patients have asked to be told of cancellations, and that whitening is selling well. The board offers up to 5000 for access projects and its dental van is unused on Thursdays.'}
- {id: calls, text: "The vendor can switch on confirm-or-cancel texts at 4p each, or can let patients book themselves a fortnight ahead. The car scheme has nine drivers for health appointments and needs three days' notice. The nurse coaches front-desk teams in keeping nervous patients."}
