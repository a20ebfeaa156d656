# A public contest. Serve it with `arena serve league.yaml`.
# You can edit this file meanwhile. The entrants then get a notice of each changed rule.
name: My contest
game: @GAME@
time: @TIME@
memory: 1GB

# Anybody may sign up. To ask for a code, write `signup: {code: TEXT}`.
signup: open
team_size: 3
submissions: entries
sandbox: true

# To put prizes, conduct and a contact on the rules page, write them in Markdown:
# about: about.md

# Dates are in this machine's zone, unless one follows, such as Europe/Paris.
closes: @LASTDAY@ 18:00

divisions:
  # Every upload plays here at once.
  - name: Ladder
    @LADDER@
    # The house bots stay out of the cup and the final. Those with `share` are in the kit.
    bots:
@BOTS@

  # This is played once, with the bots as they stand at that time.
  - name: Cup
    at: @CUPDAY@ 18:00
    from: {Ladder: @CUPSIZE@}
    @CUP@

  # This is played after the close. With fewer entrants than places, all of them play.
  - name: Final
    from: {Ladder: @FINALSIZE@}
    @FINAL@
