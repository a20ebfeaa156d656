# A class: `arena import`, `arena run`, `arena grades` and `arena feedback`.
name: My class
game: @GAME@
time: 100ms

# `arena import` puts the students' bots here.
submissions: entries

# A row for each person. Replace this file with your course site's list.
roster: class.csv

# The report shows people only by their aliases.
anonymous: true

rounds: @ROUNDS@

# Every student is measured against these bots alone, on the same deals.
@FORMAT@:
@BOTS@
