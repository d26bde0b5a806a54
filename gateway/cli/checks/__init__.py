"""What `doctor` checks. No check creates or changes a file."""
