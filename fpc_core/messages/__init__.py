"""What the library says: errors, notes, and the pieces of their sentences."""
