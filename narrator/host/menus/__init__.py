"""Everything that a club does between games, from the pad. With no screen the menus are spoken."""
