"""What every learned model shares: its file of plain arrays, and prediction from those."""
