"""What is known about each document."""
