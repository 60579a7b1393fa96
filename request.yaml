# A PlanLoop request. Run it with: planloop run request.yaml
goal: Get residents' broken household items working again.
context: Few residents own tools.

# Who can take part, first whoever has the need. A plan may cite only the capabilities listed here.
participants:
  - id: residents
    about: Neighbours with broken kettles and lamps.
    capabilities:
      - helps with gardening and errands   # no source, so it is shown as "asserted"
  - id: repairer
    about: A retired electrician.
    capabilities:
      - id: fix
        description: Repairs small appliances.
        source: survey
        quote: I mend kettles and lamps    # must be in the source
      - id: coach
        description: Teaches beginners.
        source: survey
        quote: I used to train apprentices
  - id: library
    about: The local library.
    capabilities:
      - id: tool_shelf
        description: Can store and lend tools.
        source: call
        quote: room for a shelf of tools
      - id: newsletter
        description: Reaches every household.
        source: call
        quote: our newsletter goes to every home

# The evidence. In place of `text`, `path: notes/survey.md` reads a file beside this one.
sources:
  - id: survey
    text: I mend kettles and lamps, and I used to train apprentices.
  - id: call
    text: We have room for a shelf of tools, and our newsletter goes to every home.

# Optional:
# plans: 4                             # how many; by default 3
# require: [library]                   # participants or capabilities that every plan must use
# exclude: [coach]                     # or that none may
# constraints: [It must cost nothing.] # shown to the model; nothing checks them
# model: anthropic:claude-sonnet-5-6   # by default the embedded model
