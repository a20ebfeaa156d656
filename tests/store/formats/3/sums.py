from arena.games import Drawing, HostedGame, Outcome


class Sums(HostedGame):
    name = "sums"
    seats = (2,)

    def run(self, host):
        points = [0, 0]
        host.show(Drawing(10, 10))
        host.attach("rules.txt", "The higher sum wins.")
        legal = [str(digit) * 200 for digit in range(1, 4)]
        for _ in range(3):
            for seat in (0, 1):
                points[seat] += int(host.ask(seat, {}, legal)[0])
            host.show(f"Sums: {points}")
        return Outcome.from_points(points, "added")
