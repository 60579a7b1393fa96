goal: Get the observatory's 6000 glass photographs of the sky scanned before the emulsion peels.
context: The plates are fragile and their dates exist only on paper sleeves. The observatory has one part-time curator and no scanner.
participants:
- id: observatory
  about: A former research observatory, now run as a visitor centre.
  capabilities:
  - {id: curator, description: Has a curator who knows the plates., source: survey, quote: the curator knows the plate series}
  - {id: telescope_nights, description: Can offer time on its telescope., source: survey, quote: the big refractor is free most nights}
- id: star_society
  about: An amateur astronomy society.
  capabilities:
  - {id: members_time, description: Has members with time to give., source: survey, quote: fifteen members would work weekly shifts}
  - {id: club_funds, description: Has some savings., source: survey, quote: 3000 in savings}
- id: record_office
  about: The county record office.
  capabilities:
  - {id: imaging_unit, description: Scans glass negatives., source: survey, quote: technicians scan glass negatives}
  - {id: loan_scanner, description: Can lend a scanner., source: survey, quote: an older scanner could go out on loan}
  - {id: handling_tuition, description: Teaches the handling of glass., source: survey, quote: teaches glass handling}
sources:
- {id: survey, text: 'At the observatory, the curator knows the plate series and the big refractor is free most nights. In the society, fifteen members would work weekly shifts, and there is 3000 in savings. The record office''s technicians scan glass negatives; an older scanner could go out on loan, and its conservation team teaches glass handling.'}
