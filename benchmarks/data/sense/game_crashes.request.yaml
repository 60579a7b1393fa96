goal: Bring a puzzle game's crash rate on cheap phones below one session in a hundred before its autumn launch.
context: The trial version crashes in one session in twelve on older handsets. The studio owns only four phones. Unreleased builds may go only to people who have signed a confidentiality form.
participants:
- id: publisher
  about: The label that is releasing the game.
  capabilities:
  - {id: launch_reserve, description: Can advance money against royalties., source: launch_review, quote: can advance 12000 against royalties}
  - {id: player_panel, description: Has a panel of trial players., source: launch_review, quote: has 900 trial players who have signed the form}
- id: game_studio
  about: The five-person studio whose game is crashing.
  capabilities:
  - {id: programmers, description: Can fix faults it can reproduce., source: launch_review, quote: two programmers can fix whatever they can reproduce}
  - {id: composer, description: Writes music., source: launch_review, quote: its composer is free until winter}
- id: test_house
  about: A software testing contractor.
  capabilities:
  - {id: device_runs, description: Tests builds on many handsets., source: replies, quote: runs builds overnight on 140 handsets}
- id: engine_consultant
  about: A freelance specialist in the game's engine.
  capabilities:
  - {id: light_build, description: Reworks games to use less memory., source: replies, quote: can produce a low-memory build in five weeks}
  - {id: profiling_lessons, description: Teaches teams to find memory faults., source: replies, quote: teaches memory profiling over three days}
- id: phone_reseller
  about: A dealer in second-hand phones.
  capabilities:
  - {id: old_handsets, description: Rents out older phones., source: replies, quote: rents out slow-selling models by the crate}
- id: games_college
  about: A college with a game development course.
  capabilities:
  - {id: placement_students, description: Has students needing placements., source: replies, quote: eighteen students need summer placements}
sources:
- {id: launch_review, text: 'The publisher can advance 12000 against royalties and has 900 trial players who have signed the form. The studio says its two programmers can fix whatever they can reproduce, and its composer is free until winter.'}
- {id: replies, text: 'The contractor runs builds overnight on 140 handsets. The consultant can produce a low-memory build in five weeks, and also teaches memory profiling over three days. The dealer rents out slow-selling models by the crate. At the college, eighteen students need summer placements.'}
