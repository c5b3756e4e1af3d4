"""What a user does to teach CaES, for the command line and the web application alike.

`store.lessons` stores what is taught. These modules also apply it to the stored pages.
"""
