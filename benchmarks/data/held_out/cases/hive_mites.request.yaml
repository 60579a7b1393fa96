goal: Cut the winter colony losses that varroa mites cause among the district's hobby beekeepers.
context: Four colonies in ten died last winter. Sixty keepers treat at different times or not at all, so mites drift back. No treatment may be applied while honey is on the hive.
participants:
- id: hobby_keepers
  about: Sixty people with one to four hives each.
  capabilities:
  - {id: own_hives, description: Tend their own hives., source: meeting, quote: open their hives weekly in season}
  - {id: spare_labour, description: Can give weekend labour., source: meeting, quote: would give weekends at extraction time}
  - {id: kitty, description: Can each put in a little money., source: meeting, quote: would put 25 a head into a kitty}
- id: bee_farm
  about: A commercial bee farm with 400 hives.
  capabilities:
  - {id: treatment_crew, description: Has a crew that treats hives., source: calls, quote: a two-person crew with vaporisers}
  - {id: resistant_queens, description: Breeds mite-resistant queens., source: calls, quote: breeds queens from mite-resistant stock}
- id: bee_inspector
  about: The regional bee health inspector.
  capabilities:
  - {id: apiary_lessons, description: Teaches mite counting and treatment., source: calls, quote: teaches mite counts and safe dosing}
- id: farm_store
  about: An agricultural supplies store.
  capabilities:
  - {id: bulk_orders, description: Sells treatments and kit wholesale., source: calls, quote: sells strips and vaporisers at trade price by the case}
- id: fruit_growers
  about: A group of cherry growers who rely on the bees.
  capabilities:
  - {id: pollination_fund, description: Will pay to keep bees in the district., source: meeting, quote: have set aside 2500 for pollinators}
- id: school_lab
  about: The sixth-form biology department.
  capabilities:
  - {id: microscopes, description: Can count mites in samples., source: calls, quote: pupils can count mites under microscopes}
sources:
- {id: meeting, text: The keepers open their hives weekly in season. Most would give weekends at extraction time and would put 25 a head into a kitty. The cherry growers have set aside 2500 for pollinators.}
- {id: calls, text: The bee farm has a two-person crew with vaporisers and breeds queens from mite-resistant stock; it is short of hands in August. The inspector teaches mite counts and safe dosing. The store sells strips and vaporisers at trade price by the case. The school says that pupils can count mites under microscopes.}
