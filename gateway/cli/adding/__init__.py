"""The steps of `add`: find the files, name them, compare them with the dataset, send, report."""
