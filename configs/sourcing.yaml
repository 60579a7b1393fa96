# For choosing where goods come from and how they travel. Such options share their roles and
# stages, so the standard markers alone would call them one plan.
frozen: true
extra_markers: [uses, link]
min_distance: 0.25      # another supplier or carrier changes about a third of these markers
decisive_facets: [origin, transport]   # for options that differ within one supplier or carrier
decisive_suppliers: true
trade_off: 0.02         # plans differ if each is 2% better than the other on some measure
