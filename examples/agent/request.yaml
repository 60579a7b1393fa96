# What migrate.py's agent can do. tools.json has the definitions that it would give any model.
goal: Make the e-mail addresses in the table customers unique.
policy: agent
vocabulary: agent
plans: 2
participants:
  - id: agent
    tools: tools.json
    capabilities:                # what each tool needs, gives and costs
      - id: back_up
        gives: ["{table} is backed up"]
        facts: {minutes: 5}
      - id: add_unique_index
        needs: ["{table} is backed up"]
        gives: ["{table}.{column} is unique"]
        facts: {minutes: 10}
      - id: copy_distinct
        gives: ["{table} has a copy with unique {column}"]
        facts: {minutes: 25}
      - id: swap_in_copy
        needs: ["{table} is backed up", "{table} has a copy with unique {column}"]
        gives: ["{table}.{column} is unique"]
        facts: {minutes: 2}
done_when: [customers.email is unique]
measures:
  window: {finish: minutes, at_most: 45, unit: minutes}
