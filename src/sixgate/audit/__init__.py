"""What a plugin's code can touch."""
