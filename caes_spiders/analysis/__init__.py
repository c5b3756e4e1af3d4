"""What a page is: its structure, template, main content, type and topic."""
