"""Each module here knows one course site's download, and `hand_ins` has what they all give."""
