# A shop's fit-out from a table of tasks. Most tasks have two possible doers.
#   planloop options request.yaml             who does what and when, cheapest first
#   planloop run request.yaml --model none    the same as a logged run, with a report
goal: Fit out the new shop.

tables:
  - path: tasks.csv
    participant: Who
    capability: Task
    gives: Task                    # a finished task is a state, by its own name
    needs: After                   # the tasks that must end first
    holds: Who                     # each doer does one task at a time
    facts: {days: Days, cost: Cost}

participants:                      # whoever makes the counter also fits it
  - id: elm_joinery
    capabilities: [{id: make_counter, gives: Elm's counter}, {id: fit_counter, needs: Elm's counter}]
  - id: fir_interiors
    capabilities: [{id: make_counter, gives: Fir's counter}, {id: fit_counter, needs: Fir's counter}]

done_when: Inspection

measures:
  cost: {once: cost, prefer: low, unit: EUR}
  duration: {finish: days, at_most: 25, prefer: low, unit: days}

scenarios:
  open early: {limits: {duration: 21}}
  no Cedar: {exclude: [cedar_services]}
