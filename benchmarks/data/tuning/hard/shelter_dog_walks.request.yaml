goal: Give each of the rescue kennels' forty dogs an hour out of its pen every day.
context: Three staff manage about twenty minutes a dog, and bored dogs are harder to rehome. A quarter of the dogs pull hard or lunge. Nobody under eighteen may hold a lead.
participants:
- id: kennels
  about: A charity that rehomes dogs.
  capabilities:
  - id: keepers
    description: Has staff who know every dog.
    source: trustees
    quote: the keepers know each dog's temper
  - id: paddock
    description: Owns a fenced field.
    source: trustees
    quote: a fenced two-acre paddock
  - id: legacy
    description: Has some money to spend.
    source: trustees
    quote: a legacy of 12000
- id: dog_school
  about: A dog training and walking business.
  capabilities:
  - id: walkers
    description: Employs insured walkers.
    source: calls
    quote: four insured walkers with free afternoons
  - id: handling_classes
    description: Teaches people to handle difficult dogs.
    source: calls
    quote: teaches lead handling to adults
  - id: van
    description: Has a crated van.
    source: calls
    quote: a van with six crates
- id: running_club
  about: A road running club.
  capabilities:
  - id: members
    description: Has adults who would take a dog out.
    source: calls
    quote: fifty members would take a dog along
  - id: rota_app
    description: Schedules its members online.
    source: calls
    quote: books its sessions through an app
- id: vet_practice
  about: The surgery that treats the kennels' dogs.
  capabilities:
  - id: fitness_checks
    description: Can say what exercise a dog can take.
    source: calls
    quote: grade each dog for exercise
  - id: charity_pot
    description: Gives to animal causes.
    source: calls
    quote: a small charity pot
sources:
- id: trustees
  text: The trustees noted that the keepers know each dog's temper, that we own a fenced two-acre paddock, and that a legacy of 12000 is unspent.
- id: calls
  text: The school has four insured walkers with free afternoons and a van with six crates; it teaches lead handling to adults and lacks an outdoor ground. The club books its sessions through an app, and fifty members would take a dog along. The surgery can grade each dog for exercise and has a small charity pot.
