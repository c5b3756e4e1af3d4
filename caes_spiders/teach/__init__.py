"""What a user does to teach CaES, for the command line and the web application alike.

`knowledge.lessons` stores what is taught. These modules also apply it to the stored pages.
"""
