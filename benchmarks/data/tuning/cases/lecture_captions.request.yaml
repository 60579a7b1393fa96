goal: Put accurate captions on the polytechnic's 700 recorded engineering lectures before the autumn term.
context: Automatic captions garble formulae and technical terms, and deaf students have complained formally. Each recording lasts about fifty minutes. Lecturers will not take on extra work, and the recordings may not be made public.
participants:
- id: media_unit
  about: The polytechnic's teaching media unit.
  capabilities:
  - id: technicians
    description: Has technicians with time over the summer.
    source: audit
    quote: four technicians are free from June
  - id: studio
    description: Has a recording studio.
    source: audit
    quote: the studio is unbooked all summer
  - id: draft_captions
    description: Can produce automatic drafts.
    source: audit
    quote: can export an automatic draft of any lecture
- id: caption_bureau
  about: A professional captioning firm.
  capabilities:
  - id: captioners
    description: Captions technical material to broadcast standard.
    source: replies
    quote: captioners with a science background
  - id: editing_course
    description: Teaches caption editing.
    source: replies
    quote: a three-day course in caption editing
- id: deaf_society
  about: The society of deaf and hard-of-hearing students.
  capabilities:
  - id: viewer_panel
    description: Can judge captions as their users.
    source: replies
    quote: eight members would spot-check captions
- id: access_fund
  about: The regional fund for disabled students.
  capabilities:
  - id: grants
    description: Pays for accessibility work.
    source: replies
    quote: grants of up to 40000
- id: translation_school
  about: A private school for translators and subtitlers.
  capabilities:
  - id: subtitling_class
    description: Has students trained in subtitling.
    source: replies
    quote: forty students who have finished the subtitling module
- id: engineering_students
  about: The engineering students' association.
  capabilities:
  - id: subject_knowledge
    description: Has members who know the terms.
    source: replies
    quote: two hundred members who have sat these courses
sources:
- id: audit
  text: Our four technicians are free from June, and the studio is unbooked all summer. The video platform can export an automatic draft of any lecture.
- id: replies
  text: The bureau employs captioners with a science background and sells a three-day course in caption editing. The deaf society says eight members would spot-check captions. The fund makes grants of up to 40000. The translation school has forty students who have finished the subtitling module, and wants to film online courses but has no studio. The association counts two hundred members who have sat these courses.
