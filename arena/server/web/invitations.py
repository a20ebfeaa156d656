"""This route lets an organiser invite people from the site."""

from flask import Blueprint, abort, request

from arena.common.errors import ArenaError
from arena.server.inviting import invite
from arena.server.web.visit import ladder, render_page, signed_in_organiser

routes = Blueprint("invitations", __name__, url_prefix="/organiser")


def invite_form() -> dict[str, object]:
    """Return the values that a form for inviting people needs."""
    invited = {account.name for account in ladder().accounts.all() if not account.is_organiser}
    roster = ladder().league.roster
    return {
        "uninvited": [name for name in map(roster.entry_name, roster.people) if name not in invited]
    }


@routes.post("/invitations")
def make_links() -> str:
    """Invite each name in the form, and show the new links."""
    organiser = signed_in_organiser()
    names = [line for line in request.form.get("names", "").splitlines() if line.strip()]
    if not names:
        abort(400, "Write a name on each line.")
    try:
        invitations = invite(ladder(), names, request.host_url, by=organiser.name)
    except ArenaError as error:
        abort(400, str(error))
    return render_page("invitations.html", invitations=invitations)
