"""The user's own price list: reading it, finding its products among rivals' offers, and comparing prices."""
