"""The default method and the published ones, each as a combination of the same parts."""
