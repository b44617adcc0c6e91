"""A live exercise for the lecture hall: a projector, a photo, and everyone's phone."""
