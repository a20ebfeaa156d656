"""This package makes ordinary bots of zips, notebooks, plain folders and course sites' downloads.

The files that it writes are hashed as the bot's version. If they change by one byte, that bot's
stored games stop counting.
"""
