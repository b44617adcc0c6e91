"""From photos to the arrays that models read."""
