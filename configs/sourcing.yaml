# For choosing where goods come from and how they travel. Such options share their roles and
# stages, so the standard markers alone would call them one plan.
frozen: true
extra_markers: [uses, link]
decisive_facets: [origin, transport]
