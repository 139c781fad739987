"""What a study says of itself: its page, its Methods paragraph and its captions."""
