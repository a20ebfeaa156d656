"""This hosted game puts its bots' words into its own page unescaped, as a careless engine would."""

GAME = """
import json
from arena.games import Drawing, HostedGame, Outcome

class Chat(HostedGame):
    name = "chat"
    seats = (2,)

    def run(self, host):
        host.show("Nobody has spoken.")
        said = [host.ask(seat, {"turn": seat}) for seat in (0, 1)]
        picture = Drawing(200, 100)
        picture.text(100, 50, said[0])
        host.show(picture)
        host.show("Both have spoken.")
        host.attach("chat.html", f"<h1>Chat</h1>{''.join(said)}")
        host.attach("chat.json", json.dumps(said))
        if "rude" in said:
            host.reject(said.index("rude"), "it is rude")
        return Outcome.from_points([len(move) for move in said], "counted")
"""
# This move reports what its script can do in the frame.
PROBE = (
    "</script><p id=probe></p><script>let reach = 'no'; try { parent.document.title; reach ="
    " parent === self ? 'no' : 'yes' } catch {} localStorage.setItem('a', 1);"
    " probe.textContent = `origin ${origin}, parent ${reach}, ${localStorage.getItem('a')}`"
    "</script>"
)
CONTAINED = "origin null, parent no, 1"
