"""These routes let a team's members, and the organisers, manage the team."""

from flask import Blueprint, abort, redirect, request, session
from werkzeug import Response

from arena.server import rates
from arena.server.accounts import Account, FormSpent
from arena.server.inviting import link_of
from arena.server.signup import team_size
from arena.server.teams import Member, TeamError, Teams
from arena.server.web.forms import as_sentence, one_at_a_time, token_of_form
from arena.server.web.throttling import count, require_room
from arena.server.web.visit import ID, ladder, remember, render_page, signed_in, visitors_token

routes = Blueprint("team", __name__)


def _teams() -> Teams:
    return Teams(ladder().database)


def visiting_member() -> Member | None:
    """Return the member whom the request comes from, or None if it is from no team's member."""
    return _teams().member_with_token(visitors_token())


def team_of(account: Account) -> dict[str, object]:
    """Return the values that the team's part of an entrant's page needs."""
    members, size = _teams().members(account), team_size(ladder(), account)
    has_room = max(len(members), 1) < size
    invitation = link_of(request.host_url, _teams().invitation(account.id)) if has_room else ""
    return {
        "members": members,
        "size": size,
        "invitation": invitation,
        "visitor": visiting_member(),
        "senders": _teams().senders(account),
    }


def _managed(id: int) -> tuple[Member, Member | None]:
    """Return a member whom the visitor may manage, and the visitor unless they are an organiser."""
    account, by = signed_in(), visiting_member()
    member = _teams().member_with_id(id)
    if not member or not (account.is_organiser or (by and by.account == member.account)):
        abort(404, "The team has no such member.")
    return member, by


def _page_of_team(member: Member, by: Member | None) -> str:
    return "/me" if by else f"/organiser/entrants/{member.account}"


@routes.post("/team/invitation")
def replace_invitation() -> Response:
    """End the invitation of the visitor's team, so that its page shows a new one."""
    if (account := signed_in()).is_organiser:
        abort(403, "An organiser has no team.")
    _teams().replace_invitation(account)
    return redirect("/me#team", 303)


def _give_link(member: Member, token: str, by: Member | None) -> None:
    """Make `token` a member's link, or refuse the request. No rate holds an organiser back."""
    if by:
        require_room(rates.NEW_LINKS, str(member.account))
        count(rates.NEW_LINKS, str(member.account))
    try:
        _teams().replace_link(member, token, by=by)
    except FormSpent as error:
        abort(409, as_sentence(error))


@routes.post(f"/team/members/{ID}/link")
def replace_link(id: int) -> Response | str:
    """Give a member a new link, and show it. Sending the form again only shows it again."""
    token = token_of_form(f"Member {id}")
    with one_at_a_time:
        is_repeat = bool(ladder().accounts.with_token(token))
        if is_repeat and "is_own" in request.form:
            remember(token)  # The first of two clicks has ended the link in this request's cookie.
        member, by = _managed(id)
        if not is_repeat:
            _give_link(member, token, by)
    if by and by.id == member.id:
        remember(token)
        return redirect("/me/link?new", 303)
    return render_page(
        "member_link.html",
        member=member,
        link=link_of(request.host_url, token),
        back=_page_of_team(member, by),
    )


@routes.post(f"/team/members/{ID}/remove")
def remove(id: int) -> Response:
    """Take a member out of their team. One who removes themselves leaves it."""
    with one_at_a_time:  # A member who is being removed may not make a link meanwhile.
        member, by = _managed(id)
        try:
            _teams().remove(member, by=by)
        except TeamError as error:
            abort(409, f"Nothing was changed: {error}.")
    if by and by.id == member.id:
        session.clear()
        return redirect("/", 303)
    return redirect(_page_of_team(member, by), 303)
