goal: Every child should leave our junior school able to swim 25 metres.
context: Only four in ten can since the town pool shut. The nearest public one is fifty minutes away. There are 58 children in the top year, few families can pay, and every session needs a qualified lifeguard.
participants:
- id: junior_school
  about: A school in a former mining town.
  capabilities:
  - {id: sport_grant, description: Has a grant for sport., source: heads_report, quote: has 8000 of sport grant unspent}
  - {id: assistants, description: Has staff willing to train., source: heads_report, quote: three teaching assistants would train as instructors}
  - {id: playground, description: Has a large level yard., source: heads_report, quote: the lower playground is level and has a drain}
- id: golf_resort
  about: A resort with a private pool a mile away.
  capabilities:
  - {id: quiet_hours, description: Can lend its pool., source: enquiries, quote: would lend its pool on Tuesday and Thursday mornings}
  conditions:
  - {source: enquiries, quote: twelve children at most and it provides no lifeguard}
- id: popup_pools
  about: A firm that puts up temporary teaching pools.
  capabilities:
  - {id: pool_hire, description: Brings a staffed heated pool., source: enquiries, quote: brings a heated pool with lifeguard teachers for 2400 a week}
- id: lifesaving_club
  about: A volunteer lifesaving club.
  capabilities:
  - {id: lifeguards, description: Supplies qualified lifeguards., source: enquiries, quote: has four lifeguards free in the daytime}
  - {id: instructor_course, description: Qualifies swimming teachers., source: enquiries, quote: certifies swimming teachers in five days}
- id: outdoor_centre
  about: The county's residential centre.
  capabilities:
  - {id: swim_week, description: Runs intensive residential lessons., source: enquiries, quote: runs a residential swimming week at 130 a child}
  - {id: archery, description: Teaches archery., source: enquiries, quote: has a new archery range}
sources:
- {id: heads_report, text: 'The school has 8000 of sport grant unspent, and three teaching assistants would train as instructors. The caretaker confirms that the lower playground is level and has a drain.'}
- {id: enquiries, text: 'The resort would lend its pool on Tuesday and Thursday mornings, for twelve children at most and it provides no lifeguard. The hire firm brings a heated pool with lifeguard teachers for 2400 a week. The club has four lifeguards free in the daytime and certifies swimming teachers in five days. The centre runs a residential swimming week at 130 a child and has a new archery range.'}
