goal: Keep our weekly live music going without waking the people in the new flats behind the pub.
context: We have had 23 complaints and the licence is up for review in ten weeks. Bass gets out through the back room's roof and windows. Band nights bring in a third of our takings, and we only rent the building.
participants:
- id: pub
  about: A tenanted pub that has hosted bands for thirty years.
  capabilities:
  - {id: programme, description: Chooses acts and hours., source: mediation, quote: can change which acts play and when}
  - {id: cellar, description: Has an unused vaulted cellar., source: mediation, quote: has a dry cellar with two exits that holds seventy}
  - {id: sunday_roast, description: Serves Sunday lunch., source: mediation, quote: does a popular Sunday roast}
- id: developer
  about: The builder of the flats, with nine still unsold.
  capabilities:
  - {id: glazing, description: Can upgrade the flats' windows., source: mediation, quote: could add secondary glazing to the twelve rear flats}
  - {id: contribution, description: Can pay towards soundproofing., source: mediation, quote: would give 10000 towards work at the pub}
  conditions:
  - {source: mediation, quote: one or the other but not both}
- id: acoustics_firm
  about: Noise consultants and installers.
  capabilities:
  - {id: room_lining, description: Soundproofs rooms., source: advice, quote: can line the roof and windows for 14000}
  - {id: limiter, description: Fits sound limiters., source: advice, quote: fits a bass limiter and trains the sound crew for 1200}
- id: brewery
  about: The pub's landlord.
  capabilities:
  - {id: works_loan, description: Approves and finances alterations., source: advice, quote: will approve inside works and lend 6000}
  conditions:
  - No changes to the outside.
- id: boxing_gym
  about: A gym on the industrial estate.
  capabilities:
  - {id: licensed_hall, description: Has a hall with no neighbours., source: advice, quote: hires its licensed hall for 150 a night}
sources:
- {id: mediation, text: 'The pub can change which acts play and when, has a dry cellar with two exits that holds seventy, and does a popular Sunday roast. The developer could add secondary glazing to the twelve rear flats or would give 10000 towards work at the pub, one or the other but not both.'}
- {id: advice, text: 'The consultants can line the roof and windows for 14000. Their technician fits a bass limiter and trains the sound crew for 1200. The brewery will approve inside works and lend 6000. The gym hires its licensed hall for 150 a night.'}
