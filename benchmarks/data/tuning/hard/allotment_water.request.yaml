goal: Keep the allotments watered through the summer now that the mains standpipe has been cut off.
context: Thirty plots need about four thousand litres a week from June to August. A riding stable adjoins
  the site.
participants:
- id: plot_holders
  about: The allotment association.
  capabilities:
  - id: labour
    description: Can turn out working parties.
    source: notes
    quote: can raise a working party of fifteen
  - id: produce
    description: Grows vegetables and makes compost.
    source: notes
    quote: grow more carrots than they can eat
- id: stables
  about: The riding stable next door.
  capabilities:
  - id: barn_roof
    description: Has a large roof.
    source: notes
    quote: a barn roof of 400 square metres
  - id: borehole
    description: Has a borehole and a bowser.
    source: notes
    quote: a borehole and a towed bowser
- id: plumber
  about: A local plumber.
  capabilities:
  - id: tanks
    description: Installs tanks and pipework.
    source: notes
    quote: fits rain tanks and pipework
sources:
- id: notes
  text: The plot holders can raise a working party of fifteen and grow more carrots than they can eat.
    The stable has a barn roof of 400 square metres, a borehole and a towed bowser; its pump is costly
    to run and it is short of hands for mucking out. The plumber fits rain tanks and pipework.
