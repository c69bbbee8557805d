"""What a head's checkpoint says about itself. Nothing here imports torch."""
