"""What a page says: its main text, its headline, that text as Markdown, and its site's templates."""
