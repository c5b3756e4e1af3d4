"""What kind of page it is: its layout, type and topic, and the extractors that suit it."""
