"""The trained models that ship with CaES. README.md is their model card."""
