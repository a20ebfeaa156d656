"""This route lets an organiser invite people from the site."""

from flask import Blueprint, abort, request

from arena.common.errors import ArenaError
from arena.server.accounts import Account
from arena.server.inviting import invite_by_form, link_of, uninvited
from arena.server.web.errors import unnamed_proxy
from arena.server.web.forms import posted_form_key
from arena.server.web.visit import ladder, render_page, signed_in_organiser

routes = Blueprint("invitations", __name__, url_prefix="/organiser")


def invite_form() -> dict[str, object]:
    """Return the values that a form for inviting people needs."""
    people = uninvited(ladder())
    return {"uninvited": people.new, "removed": people.removed, "form_key": Account.new_form_key()}


@routes.post("/invitations")
def make_links() -> str:
    """Invite each name in the form, and show the new links. A reload changes nothing."""
    organiser = signed_in_organiser()
    names = [line for line in request.form.get("names", "").splitlines() if line.strip()]
    if not names:
        abort(400, "Write a name on each line.")
    try:
        grants = invite_by_form(
            ladder(),
            names,
            posted_form_key(),
            by=organiser.name,
            is_replacing="replace" in request.form,
        )
    except ArenaError as error:
        abort(400, f"{error}.")
    return render_page(
        "invitations.html",
        grants=grants,
        new_names=ladder().new_names(),
        proxy=unnamed_proxy(),
        link_of=lambda token: link_of(request.host_url, token),
    )
