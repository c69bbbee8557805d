"""What one platform needs: vLLM's own CPU build, and each hardware vendor's plugin."""
