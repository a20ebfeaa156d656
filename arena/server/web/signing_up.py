"""These routes let a stranger become an entrant: on a page, or through the API."""

from contextlib import suppress

from flask import Blueprint, abort, redirect, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from arena.server import rates
from arena.server.accounts import Account, FormSpent, new_token
from arena.server.inviting import link_of
from arena.server.names import NAME_RULE, BadName, NameTaken
from arena.server.signup import SignUpClosed, is_right_code, open_rules, sign_up
from arena.server.web.forms import as_sentence, one_at_a_time, require_signed_out, token_of_form
from arena.server.web.throttling import count, require_room
from arena.server.web.visit import ladder, remember, render_page, visitor

routes = Blueprint("signing_up", __name__)
api_routes = Blueprint("signing_up_by_api", __name__, url_prefix="/api")  # It needs no CSRF token.
_LARGEST_JSON_BYTES = 4096


def _sign_up(name: str, member: str, code: str, token: str) -> str:
    """Make an entrant whom `token` signs in, and return its name, or else refuse the request."""
    try:
        rules = open_rules(ladder())
        # Past the rate of wrong codes even the right one is refused, or guessing could go on.
        for rate in (rates.SIGN_UPS, rates.WRONG_CODES, rates.REFUSED_NAMES):
            require_room(rate)
        if not is_right_code(rules, code):
            count(rates.WRONG_CODES)
            abort(403, "That is not the sign-up code. The organiser gives it out.")
        name = sign_up(ladder(), name, member, token)
    except SignUpClosed as error:
        abort(403, as_sentence(error))
    except (BadName, NameTaken, FormSpent) as error:
        count(rates.REFUSED_NAMES)
        abort(400 if isinstance(error, BadName) else 409, as_sentence(error))
    count(rates.SIGN_UPS)
    return name


def _form(problem: str | None = None) -> str:
    """Render the form with all that was typed into it, or refuse the request if it is no use."""
    try:
        rules = open_rules(ladder())
    except SignUpClosed as error:
        abort(403, as_sentence(error))
    return render_page(
        "sign_up.html",
        needs_code=bool(rules.code),
        team_size=rules.team_size,
        name_rule=NAME_RULE,
        form_key=Account.new_form_key(),
        typed=request.form,
        problem=problem,
    )


@routes.get("/signup")
def show_form() -> Response | str:
    return redirect("/me") if visitor() else _form()


@routes.post("/signup")
def post_form() -> Response | tuple[str, int]:
    """Sign up and sign in the visitor. Sending the same form again only signs them in."""
    token = token_of_form("Sign up")
    name, member, code = (request.form.get(field, "") for field in ("name", "member", "code"))
    with one_at_a_time:
        if not ladder().accounts.with_token(token):
            require_signed_out()
            try:
                _sign_up(name, member, code, token)
            except HTTPException as refusal:
                return _form(refusal.description), refusal.code or 400
    remember(token)
    return redirect("/me/link?new", 303)


@api_routes.post("/signup")
def post_json() -> tuple[dict[str, str], int]:
    """Make an entrant of the JSON's `name`, and answer with its token and link."""
    sent = None
    if (request.content_length or 0) <= _LARGEST_JSON_BYTES:
        with suppress(RecursionError):
            sent = request.get_json(silent=True)
    fields = sent if isinstance(sent, dict) else {}
    name, code = fields.get("name"), fields.get("code")
    if not isinstance(name, str) or not isinstance(code, str | int | None):
        abort(400, 'send {"name": TEXT, "code": TEXT} as `application/json`, in at most 4 KB')
    token = new_token()
    with one_at_a_time:
        name = _sign_up(name, "", "" if code is None else str(code), token)
    link = link_of(request.host_url, token, is_for_script=True)
    return {"name": name, "token": token, "link": link}, 201
