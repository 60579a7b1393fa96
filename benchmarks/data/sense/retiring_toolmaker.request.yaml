goal: Be able to keep making our precision springs after the only person who can set the coiling machines retires in June.
context: The four machines date from the 1960s and nothing is written down. They make a fifth of our sales. Two job adverts brought no applicants. Drawings for the aerospace parts may not leave the factory.
participants:
- id: spring_works
  about: A manufacturer with 35 employees.
  capabilities:
  - {id: operators, description: Has staff keen to learn., source: board_paper, quote: two operators have asked to learn setting}
  - {id: capital, description: Has money set aside., source: board_paper, quote: has set aside 45000}
- id: senior_setter
  about: The employee who is retiring.
  capabilities:
  - {id: demonstrates, description: Can show every set-up., source: board_paper, quote: will demonstrate all sixty set-ups}
  - {id: on_call, description: Can come back now and then., source: board_paper, quote: would come in two days a month afterwards}
  conditions:
  - {source: board_paper, quote: will not write manuals}
- id: technical_college
  about: The further education college.
  capabilities:
  - {id: process_films, description: Records skilled work as guides., source: visits, quote: films skilled work on site and turns it into job cards}
  - {id: welding_class, description: Teaches welding., source: visits, quote: has an evening welding class}
- id: machine_dealer
  about: A supplier of wire-forming equipment.
  capabilities:
  - {id: cnc_lease, description: Leases programmable coilers., source: visits, quote: leases a programmable coiler at 1400 a month with training}
  - {id: readouts, description: Adds digital scales to old machines., source: visits, quote: fits digital readouts for 3000 a machine}
- id: rival_springmaker
  about: A friendly competitor twenty miles away.
  capabilities:
  - {id: subcontract, description: Can make springs to order., source: visits, quote: could make the commercial lines under our label}
  - {id: lend_setter, description: Can share a setter., source: visits, quote: could lend a setter one day a week}
sources:
- {id: board_paper, text: 'The board has set aside 45000, and two operators have asked to learn setting. The setter will demonstrate all sixty set-ups and would come in two days a month afterwards, but will not write manuals.'}
- {id: visits, text: 'The college films skilled work on site and turns it into job cards; it also has an evening welding class. The dealer leases a programmable coiler at 1400 a month with training, and fits digital readouts for 3000 a machine. The competitor could make the commercial lines under our label or could lend a setter one day a week.'}
