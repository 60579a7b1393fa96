goal: Have a qualified referee at every under-14 football match next season.
context: A third of our 36 weekly fixtures had none this year. Most new referees quit within months because of shouting from the touchline. Referees must be fourteen or over, and adults need a background check.
participants:
- id: junior_league
  about: The volunteer committee for twenty-two clubs.
  capabilities:
  - {id: fixtures, description: Decides where and when games are played., source: agm, quote: sets every venue and kick-off time}
  - {id: club_rules, description: Can bind clubs to conditions of entry., source: agm, quote: may add conditions of entry and dock points}
- id: county_association
  about: The sport's governing body locally.
  capabilities:
  - {id: referee_course, description: Qualifies new referees., source: follow_up, quote: runs a weekend course at 120 a head}
  - {id: lapsed_list, description: Can contact former referees., source: follow_up, quote: can write to 85 lapsed referees}
  conditions:
  - {source: follow_up, quote: will not run it for fewer than twelve}
- id: sixth_form
  about: A college with a large sports department.
  capabilities:
  - {id: sport_students, description: Has students who need officiating hours., source: follow_up, quote: forty students need officiating hours}
  - {id: six_pitches, description: Has several pitches on one site., source: follow_up, quote: its six pitches are free on Sundays}
- id: referees_society
  about: Mostly retired match officials.
  capabilities:
  - {id: touchline_mentors, description: Supports beginners at games., source: agm, quote: eight members would stand with beginners}
  conditions:
  - They no longer referee games themselves.
- id: car_dealer
  about: The league's shirt sponsor.
  capabilities:
  - {id: sponsorship, description: Gives money each season., source: agm, quote: has offered 3500 a season}
  - {id: test_drives, description: Offers test drive days., source: agm, quote: would bring new models to finals day}
sources:
- {id: agm, text: 'The committee sets every venue and kick-off time and may add conditions of entry and dock points. From the society, eight members would stand with beginners. The dealer has offered 3500 a season and would bring new models to finals day.'}
- {id: follow_up, text: 'The county runs a weekend course at 120 a head but will not run it for fewer than twelve. It can write to 85 lapsed referees. At the college forty students need officiating hours, and its six pitches are free on Sundays.'}
