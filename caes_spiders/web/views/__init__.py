"""The pages: one module for each mode of the thesis (section 6.3), and one for the rest."""
