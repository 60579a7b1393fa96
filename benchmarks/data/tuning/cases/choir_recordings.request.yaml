goal: Give the community choir usable recordings of its spring programme.
participants:
- id: choir
  capabilities:
  - {id: singers, description: Has forty singers.}
  - {id: concerts, description: Sings at weddings and openings.}
- id: music_college
  capabilities:
  - {id: sound_students, description: Has students of sound recording.}
  - {id: mic_course, description: Runs a short course in microphone placing.}
- id: studio
  capabilities:
  - {id: sessions, description: Records and mixes ensembles.}
- id: church
  capabilities:
  - {id: nave, description: Has a quiet nave.}
  - {id: recorder, description: Owns a digital recorder.}
- id: arts_trust
  capabilities:
  - {id: award, description: Gives small awards.}
- id: brass_band
  capabilities:
  - {id: mics, description: Owns good microphones.}
