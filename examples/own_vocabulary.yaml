# Plans for covering a shift. `planloop vocab check examples/own_vocabulary.yaml` checks this file.
name: shifts
operators:
  swap: {means: Two people trade shifts., synonyms: [trade, exchange]}
  overtime: Someone on the staff works extra hours.
  hire: Someone from outside is brought in.
  reduce: Less is offered during the shift.
roles:
  cover: {means: Works the shift., needs_capability: true}
  absentee: Cannot work the shift.
  manager: Decides and pays.
edges:
  trades_with: {means: Each takes a shift of the other's., symmetric: true}
  pays: Pays for the hours.
  informs: Tells of a change.
actions:
  ask: Find out who is willing.
  approve: Agree to the change.
  brief: Explain the work.
  work: Work the shift.
  announce: Tell the customers.
