"""Which of the eight types a page is."""
