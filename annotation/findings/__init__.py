"""What a campaign's responses say: agreement, histograms, systems compared, and the stump rate."""
