"""The page that shows how one caption or answer came by its score."""
