"""What a draft checkpoint says about itself. Nothing here imports torch."""
