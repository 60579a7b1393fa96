"""Options, conflicts and relaxations. HiGHS proposes, and exact arithmetic checks each answer."""
