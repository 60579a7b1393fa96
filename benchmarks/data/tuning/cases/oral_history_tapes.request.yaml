goal: Get the town museum's 640 oral history cassettes copied to digital files before they become unplayable.
context: The tapes date from the 1980s and some already squeal. The museum has one paid curator and no
  playback equipment.
participants:
- id: museum
  about: A small town museum.
  capabilities:
  - id: volunteers
    description: Has regular volunteers.
    source: notes
    quote: eight volunteers come in every week
  - id: gallery
    description: Has a gallery free for events.
    source: notes
    quote: the long gallery is empty most evenings
- id: studio
  about: A commercial audio restoration studio.
  capabilities:
  - id: transfer
    description: Digitises and repairs tapes.
    source: notes
    quote: transfers and repairs cassettes
  - id: tuition
    description: Teaches tape transfer.
    source: notes
    quote: runs bench courses
- id: radio
  about: The community radio station.
  capabilities:
  - id: decks
    description: Owns working cassette decks.
    source: notes
    quote: three serviced decks
  - id: producers
    description: Has people who record and edit sound.
    source: notes
    quote: producers with quiet afternoons
- id: county_archive
  about: The county record office.
  capabilities:
  - id: audio_qc
    description: Checks sound files against archival standards.
    source: notes
    quote: checks audio deposits
  - id: tape_backlog
    description: Holds cassettes of its own and a spare room.
    source: notes
    quote: 300 uncopied cassettes and a spare workroom
- id: heritage_fund
  about: A local grant maker.
  capabilities:
  - id: grant
    description: Gives small grants.
    source: notes
    quote: grants of up to 9000
- id: history_society
  about: The local history society.
  capabilities:
  - id: newsletter
    description: Reaches older residents.
    source: notes
    quote: a newsletter with 400 readers
sources:
- id: notes
  text: At the museum eight volunteers come in every week, and the long gallery is empty most evenings.
    The studio transfers and repairs cassettes and runs bench courses. The station has three serviced
    decks and producers with quiet afternoons, and wants somewhere to record concerts. The archive checks
    audio deposits, and has 300 uncopied cassettes and a spare workroom. The fund makes grants of up to
    9000. The society has a newsletter with 400 readers.
