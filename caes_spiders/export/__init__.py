"""Results as files and as other programs' items: rows for a spreadsheet, and a writer for each format."""
