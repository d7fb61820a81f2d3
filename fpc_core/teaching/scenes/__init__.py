"""What each lesson shows."""
