# The default policy. Copy it, change it, commit it, and pass its path with --policy.
# Any key but `frozen` that a policy leaves out has the value that it has here.
frozen: true                 # without this nothing is generated or judged
# min_candidates: 3          # plans that a batch needs; if stated, a request may not ask for fewer
min_distance: 0.4            # between the closest two; exactly this passes
max_attempts: 3
retry: replace               # keep the good plans; or regenerate the whole batch
stray_labels: map            # map a label by its synonyms and form, or reject it
claims: error                # a figure, credential or party that is not on record: error, warn or off
require_capability: true     # fail a plan in which nobody uses any capability
require_uses: false          # true: every stage must use a capability
require_source: false        # true: a capability with no source cannot be cited
disguise_check: true         # fail two plans that are one arrangement under different labels
extra_markers: []            # uses (who uses which capability), link (who gives to whom)
decisive_uses: true          # plans that rest on other offers or calls differ, whatever their distance
decisive_facets: []          # so do plans that differ on one of these
facets_need_evidence: true   # a facet decides only if the stages bear it out
