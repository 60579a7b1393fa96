"""What the board and the lessons share: one database, its tables and its migrations. Private."""
