# A class: `arena import`, `arena run`, `arena grades` and `arena feedback`.
name: My class
game: @GAME@
time: @TIME@

@HARNESS@

# `arena import` puts the students' files here.
submissions: entries

# A row for each person. Replace this file with your course site's list.
roster: class.csv

# The report shows people only by their aliases.
anonymous: true

# Each student's mark comes from the columns of `arena grades`. Changing it plays no game.
mark: @MARK@

rounds: @ROUNDS@

# Every student is measured against these bots alone, on the same deals.
@FORMAT@:
@BOTS@
