# For software changes. Most go through the same stages, so what tells them apart is which
# component's capability they use, and what then talks to what.
frozen: true
extra_markers: [uses, link]
min_distance: 0.3
