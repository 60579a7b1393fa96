goal: Have a qualified referee at every match of the district's junior football league.
context: The league plays 30 matches each Saturday and only 17 have an official. Nine were abandoned after touchline rows last season. Referees must be at least fifteen, and nobody may officiate their own club's match. Entry fees cannot rise.
participants:
- id: junior_league
  about: The committee and member clubs of the junior league.
  capabilities:
  - id: fixture_desk
    description: Sets and publishes the fixtures.
    source: agm
    quote: fixes every kick-off a month ahead
  - id: older_players
    description: Has teenagers who would take up the whistle.
    source: agm
    quote: twenty-five under-17s would like to referee
  - id: floodlit_pitch
    description: Holds a floodlit pitch that is idle on weeknights.
    source: agm
    quote: the floodlit pitch is empty from Monday to Thursday
- id: referees_society
  about: The county society of match officials.
  capabilities:
  - id: officials
    description: Has qualified members who work for a fee.
    source: soundings
    quote: fourteen members without a Saturday morning game
  - id: entry_course
    description: Runs the qualifying course.
    source: soundings
    quote: runs the two-day qualifying course
- id: veterans_league
  about: An over-40s league that plays on Sundays.
  capabilities:
  - id: badge_holders
    description: Has players who hold a referee's badge.
    source: soundings
    quote: sixteen of its players hold a current badge
- id: sports_college
  about: A further education college with a sports department.
  capabilities:
  - id: officiating_students
    description: Has qualified students who need match experience.
    source: soundings
    quote: thirty badged students who need logged matches
- id: sport_partnership
  about: The district's sports development office.
  capabilities:
  - id: placement_register
    description: Places volunteers with clubs.
    source: soundings
    quote: keeps a register and places volunteers with clubs
- id: tyre_dealer
  about: A local firm that sponsors the league.
  capabilities:
  - id: sponsorship
    description: Gives money each season.
    source: agm
    quote: has pledged 4500 for the season
sources:
- id: agm
  text: The secretary fixes every kick-off a month ahead. A poll of the clubs found that twenty-five under-17s would like to referee. Under our lease the floodlit pitch is empty from Monday to Thursday. The tyre dealer has pledged 4500 for the season.
- id: soundings
  text: The society has fourteen members without a Saturday morning game and runs the two-day qualifying course. The veterans have nowhere to train in winter; sixteen of its players hold a current badge, their league says. The college has thirty badged students who need logged matches. The partnership keeps a register and places volunteers with clubs.
