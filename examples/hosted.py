"""This game runs its own loop, as an engine that you already have would."""

from random import Random

from arena.games import Host, HostedGame, Option, Outcome


class Auction(HostedGame):
    """Bid in secret for prizes, one after another, from a purse that never fills again."""

    name = "auction"
    seats = (2, 3, 4)
    options = {"prizes": Option(5, "how many prizes are sold", low=1, high=50)}
    move_help = "A move is a bid, such as 3."
    view_help = "The view has prize, the worth of what is on sale; left, to come; and your purse."

    def run(self, host: Host) -> Outcome:
        """Play one game. All of its luck comes from `host.seed`."""
        rng = Random(host.seed)
        purses = [10] * self.players
        winnings = [0] * self.players
        for left in reversed(range(self.rules["prizes"])):
            prize = rng.randint(1, 9)
            requests = {
                seat: (
                    {"prize": prize, "left": left, "purse": purse},
                    [str(bid) for bid in range(purse + 1)],
                )
                for seat, purse in enumerate(purses)
            }
            # A seat that has made a fault gives no answer, and the others play on.
            bids = {seat: int(bid) for seat, bid in host.ask_all(requests).items()}
            highest = [seat for seat in bids if bids[seat] == max(bids.values())]
            if len(highest) == 1:
                purses[highest[0]] -= bids[highest[0]]
                winnings[highest[0]] += prize
            host.show(f"Prize: {prize}\nBids: {bids}\nPurses: {purses}\nWinnings: {winnings}")
        return Outcome.from_points(winnings, "sold")
