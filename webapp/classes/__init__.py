"""A project as a class: its roster, assignments, budgets and gradebook."""
