# For plans that a program or a team will carry out. Every stage is a call, and plans differ by
# the calls that reach the goal, whatever their labels, order and wording.
frozen: true
require_uses: true
extra_markers: [uses]
