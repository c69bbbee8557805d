"""Loading draft heads as their trainers saved them."""
