"""Makes a dataset match a folder, as one job: compares, takes the texts in, and then forgets."""
