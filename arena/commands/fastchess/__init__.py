"""`arena fastchess` plays the match that a command line for fastchess or cutechess describes."""
