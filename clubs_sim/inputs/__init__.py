"""What comes from outside: errors, numbers as people type them, and files."""
