"""A project of drawn shapes that shows the whole loop, with no network or download."""
