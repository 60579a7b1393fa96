goal: Help islanders get their repeat medicines on time now that the only chemist has closed.
context: Some 340 people take something regularly, and fetching it means a five-hour ferry trip. Sailings are cancelled about one day in six in winter. Insulin has to stay cold, and controlled drugs must be signed for.
participants:
- id: community_council
  about: The island's elected volunteers.
  capabilities:
  - {id: drivers, description: Can deliver around the island., source: public_meeting, quote: seven volunteers would do a delivery round}
  - {id: harbour_dues, description: Has a small income., source: public_meeting, quote: gets 7000 a year from moorings}
- id: island_surgery
  about: One doctor and one nurse.
  capabilities:
  - {id: longer_scripts, description: Can prescribe for longer periods., source: public_meeting, quote: can move stable patients to three-month prescriptions}
  - {id: dispensing_right, description: Could dispense medicines itself., source: public_meeting, quote: could dispense if it had a trained assistant}
- id: mainland_pharmacy
  about: The chemist at the ferry port.
  capabilities:
  - {id: sealed_totes, description: Packs named orders for transport., source: correspondence, quote: can pack named orders in sealed cool boxes}
  - {id: dispenser_training, description: Trains dispensing assistants., source: correspondence, quote: would train a dispensing assistant}
- id: ferry_operator
  about: Runs the daily boat.
  capabilities:
  - {id: purser_carriage, description: Carries boxes securely., source: correspondence, quote: carries locked boxes free against a signature}
  - {id: seal_trips, description: Runs wildlife cruises., source: correspondence, quote: runs seal cruises in summer}
- id: postal_pharmacy
  about: A national mail-order chemist.
  capabilities:
  - {id: home_post, description: Posts medicines to patients., source: correspondence, quote: posts repeats free ten days ahead}
  conditions:
  - {source: correspondence, quote: no chilled or controlled items}
- id: island_stores
  about: The general shop.
  capabilities:
  - {id: pickup_point, description: Can hold orders for collection., source: public_meeting, quote: has room for a locked cupboard and fridge}
  conditions:
  - Staff will not give advice on medicines.
sources:
- {id: public_meeting, text: 'The council gets 7000 a year from moorings, and seven volunteers would do a delivery round. The surgery can move stable patients to three-month prescriptions and could dispense if it had a trained assistant. The shop has room for a locked cupboard and fridge.'}
- {id: correspondence, text: 'The port chemist can pack named orders in sealed cool boxes and would train a dispensing assistant. The ferry carries locked boxes free against a signature and runs seal cruises in summer. The mail-order firm posts repeats free ten days ahead, but no chilled or controlled items.'}
