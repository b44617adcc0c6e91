"""One file for each model, and the parts that they share."""
