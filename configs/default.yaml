# The default policy. Copy it, change it, commit it, and pass its path with --policy.
frozen: true            # without this nothing is generated or judged
min_candidates: 3       # plans that a batch needs
min_distance: 0.4       # between the closest two; exactly this passes
max_attempts: 3
stray_labels: map       # map a label by its synonyms and form, or reject it
require_source: false   # true: a capability with no source cannot be cited
disguise_check: true    # fail two plans that are one arrangement under different labels
retry: replace          # keep the good plans; or regenerate the whole batch
extra_markers: []       # uses (who uses which capability), link (who gives to whom)
claims: warn            # a figure, credential or party that is not on record: off, warn or error
decisive_facets: []     # plans that differ on one of these are different, whatever their distance
require_capability: true   # fail a plan in which nobody uses any capability
facets_need_evidence: true   # a facet decides only if the stages bear it out
