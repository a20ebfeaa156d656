PRICES = {"Low": 1, "Fair": 2.5, "High": 5}


def highest(moves):
    seat = max(sorted(moves), key=lambda seat: PRICES[moves[seat]])
    return seat, PRICES[moves[seat]]
