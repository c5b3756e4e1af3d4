"""Pages as Markdown for other programs: a folder of linked files with an index, or passages."""
