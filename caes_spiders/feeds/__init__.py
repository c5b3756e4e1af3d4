"""Results as files: rows for a spreadsheet, and a writer for each format."""
