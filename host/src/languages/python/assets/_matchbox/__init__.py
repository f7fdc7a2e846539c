"""What runs a student's Python in a child process of the host."""
