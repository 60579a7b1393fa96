goal: See that men leaving the county prison can be paid wages or benefits within a week of release.
context: About thirty leave each month, and half have neither identity papers nor a bank account. Several have lost job offers as a result. Prisoners have no internet access, and visitors need six weeks' vetting.
participants:
- id: resettlement_unit
  about: The prison team that prepares men for release.
  capabilities:
  - {id: identity_letters, description: Can vouch for a man's identity., source: unit_report, quote: can issue a signed identity letter with a photograph}
  - {id: peer_orderlies, description: Has prisoners who help others with forms., source: unit_report, quote: six trusted prisoners help others with forms}
- id: register_office
  about: The county registrar of births.
  capabilities:
  - {id: birth_certificates, description: Supplies replacement certificates., source: round_table, quote: turns round batches of birth certificates in five days}
- id: high_street_bank
  about: The town's last bank branch.
  capabilities:
  - {id: basic_accounts, description: Opens accounts by post., source: round_table, quote: opens basic accounts by post given a birth certificate}
- id: credit_union
  about: A savings and loans cooperative.
  capabilities:
  - {id: wing_visits, description: Can enrol members inside the prison., source: round_table, quote: two vetted officers could enrol members on the wing}
  - {id: car_loans, description: Lends for cars., source: round_table, quote: offers cheap car loans}
- id: payroll_bureau
  about: A payroll firm used by local employers.
  capabilities:
  - {id: prepaid_cards, description: Issues cards that receive payments., source: round_table, quote: issues prepaid wage cards against an official letter}
- id: gate_charity
  about: A charity that supports former prisoners.
  capabilities:
  - {id: release_mentors, description: Accompanies men on release day., source: unit_report, quote: mentors meet men at the gate and go to appointments}
  - {id: fees_fund, description: Pays document fees., source: unit_report, quote: has 3000 a year for document fees}
sources:
- {id: unit_report, text: 'The unit can issue a signed identity letter with a photograph, and six trusted prisoners help others with forms. The charity has 3000 a year for document fees; its mentors meet men at the gate and go to appointments.'}
- {id: round_table, text: 'The registrar turns round batches of birth certificates in five days. The bank opens basic accounts by post given a birth certificate. The credit union offers cheap car loans, and its two vetted officers could enrol members on the wing. The bureau issues prepaid wage cards against an official letter.'}
