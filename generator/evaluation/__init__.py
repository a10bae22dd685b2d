"""Quality metrics, the fitting of the shipped weights, and the labelled data for both."""
