"""This module lets somebody who has a team's invitation become a member of it."""

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from arena.server import rates
from arena.server.accounts import Account, FormSpent
from arena.server.names import BadName, check_member_name
from arena.server.signup import team_size
from arena.server.teams import TeamError, Teams
from arena.server.web.forms import as_sentence, one_at_a_time, require_signed_out, token_of_form
from arena.server.web.throttling import count, require_room
from arena.server.web.visit import count_wrong_token, ladder, remember, render_page, visitor

routes = Blueprint("joining", __name__)


def _inviter(invitation: str) -> Account:
    """Return the entrant whose invitation this is, or refuse a visitor who cannot join."""
    teams = Teams(ladder().database)
    account = ladder().accounts.with_id(teams.inviter(invitation) or 0)
    if not account:
        count_wrong_token()
        abort(403, "That invitation does not work. Ask the team for the one that is on its page.")
    if visitor() == account:
        abort(409, "You are already in this team. Send this invitation to your team-mate.")
    if (size := team_size(ladder(), account)) == 1:
        abort(403, "Nobody can join this team any more.")
    if len(teams.members(account)) >= size:
        abort(403, f"That team is full, since a team may have {size} people.")
    require_signed_out()
    return account


def joining_form(invitation: str, problem: str | None = None) -> str:
    """Render the form that an invitation leads to. This changes nothing."""
    return render_page(
        "join_team.html",
        team=ladder().shown_name(_inviter(invitation).name),
        invitation=invitation,
        form_key=Account.new_form_key(),
        typed=request.form,
        problem=problem,
    )


@routes.post("/team/join")
def join() -> Response | tuple[str, int]:
    """Add the visitor to a team, and sign them in. Sending the form again only signs them in."""
    invitation = request.form.get("invitation", "")
    token = token_of_form("Join")
    with one_at_a_time:
        if not ladder().accounts.with_token(token):
            account = _inviter(invitation)
            require_room(rates.JOINS)
            try:
                name = check_member_name(request.form.get("member", ""))
                size = team_size(ladder(), account)
                Teams(ladder().database).join(account, invitation, name, token, size)
            except (BadName, TeamError, FormSpent) as error:
                status = 400 if isinstance(error, BadName) else 409
                return joining_form(invitation, as_sentence(error)), status
            count(rates.JOINS)
    remember(token)
    return redirect("/me/link?new", 303)
