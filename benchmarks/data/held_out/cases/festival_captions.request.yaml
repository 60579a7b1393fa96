goal: Caption all forty short films at the regional film festival for deaf audiences.
context: The festival opens in ten weeks. The films total eleven hours, and none came with a caption file. Raw machine captions drew complaints last year.
participants:
- id: festival
  about: The festival office.
  capabilities:
  - {id: screen_slots, description: Controls screenings and advertising slots., source: office_memo, quote: advertising slots before every screening}
  - {id: small_budget, description: Has a small access budget., source: office_memo, quote: 1500 left in the access budget}
- id: filmmakers
  about: The forty selected directors.
  capabilities:
  - {id: scripts, description: Hold their scripts and edit their own films., source: office_memo, quote: have their scripts and editing software}
- id: caption_studio
  about: A commercial captioning studio.
  capabilities:
  - {id: pro_captions, description: Writes broadcast-quality captions., source: replies, quote: captions two hours of film a week}
  - {id: caption_class, description: Teaches captioning., source: replies, quote: runs an online captioning class}
- id: deaf_club
  about: The city's deaf club.
  capabilities:
  - {id: viewing_panel, description: Judges captions as their audience., source: replies, quote: a panel of eight will judge captions}
- id: language_school
  about: The university's translation programme.
  capabilities:
  - {id: subtitle_students, description: Has students of subtitling., source: replies, quote: twenty subtitling students need portfolio work}
- id: arts_board
  about: The regional arts board.
  capabilities:
  - {id: access_grant, description: Funds access work., source: office_memo, quote: access grants of up to 4000}
  - {id: contacts, description: Knows the region's training courses., source: office_memo, quote: knows every media course in the region}
sources:
- {id: office_memo, text: We have advertising slots before every screening and 1500 left in the access budget. The directors have their scripts and editing software. The arts board gives access grants of up to 4000 and knows every media course in the region.}
- {id: replies, text: 'The studio captions two hours of film a week and runs an online captioning class; it is looking for publicity. The deaf club says that a panel of eight will judge captions. At the university, twenty subtitling students need portfolio work.'}
