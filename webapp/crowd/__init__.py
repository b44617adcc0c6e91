"""Pages for looking after a campaign's crowd: reviews, workers, gold and pay."""
