goal: We want half as many cars outside the primary school at drop-off by Easter.
context: About 130 cars use a dead-end lane between 8.30 and 8.50, and a child was clipped by a mirror in October. Most drivers live within a mile but go straight on to work. Under-eights may not arrive without an adult.
participants:
- id: parents_council
  about: The parents who raised the problem.
  capabilities:
  - {id: walk_leaders, description: Can escort groups of children., source: governors, quote: eleven police-checked parents could each walk two mornings a week}
  - {id: fair_takings, description: Has a little money., source: governors, quote: has 2800 left from the summer fair}
- id: primary_school
  about: A school of 310 pupils.
  capabilities:
  - {id: early_opening, description: Can take children earlier., source: governors, quote: could open the hall from 7.45}
  - {id: recorder_group, description: Puts on concerts., source: governors, quote: its recorder group plays at local events}
  conditions:
  - {source: governors, quote: teachers will not direct traffic}
- id: highways_team
  about: The council's roads department.
  capabilities:
  - {id: timed_closure, description: Can close a street at set hours., source: emails, quote: can close the lane for forty minutes each morning}
  - {id: cycle_training, description: Teaches family cycling., source: emails, quote: gives free road cycling lessons to families}
- id: bowling_club
  about: A club five minutes' walk away.
  capabilities:
  - {id: morning_parking, description: Has a car park that is empty early., source: emails, quote: lends its sixty spaces until ten}
- id: coach_firm
  about: A family-run coach operator.
  capabilities:
  - {id: estate_shuttle, description: Can run a morning minibus., source: emails, quote: would run two loops of the estates for 55 a day}
sources:
- {id: governors, text: 'The meeting heard that eleven police-checked parents could each walk two mornings a week. The parents council has 2800 left from the summer fair. The school could open the hall from 7.45, but teachers will not direct traffic. As ever, its recorder group plays at local events.'}
- {id: emails, text: 'Highways can close the lane for forty minutes each morning if someone else staffs the barrier, and gives free road cycling lessons to families. The bowling club lends its sixty spaces until ten. The coach firm would run two loops of the estates for 55 a day.'}
