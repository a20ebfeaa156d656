"""This module has what the forms with a one-time key have in common. Most make a link."""

from threading import Lock

from flask import abort, request

from arena.server.accounts import FORM_KEY, new_token
from arena.server.web.visit import ladder, visitor

# Requests take turns, so that a rate is exact, and a second click finds what the first one made.
one_at_a_time = Lock()


def posted_form_key() -> str | None:
    """Return the one-time key of the request's form, if it has one. Refuse a damaged one."""
    form_key = request.form.get("form_key")
    if form_key and not FORM_KEY.fullmatch(form_key):
        abort(400, "That form is damaged. Reload its page and try again.")
    return form_key


def token_of_form(purpose: str) -> str:
    """Return the token that the request's form gives out. It is the same at every sending."""
    form_key = posted_form_key()
    return ladder().accounts.token_from(form_key, purpose) if form_key else new_token()


def require_signed_out() -> None:
    """Refuse to give a new account to a visitor whose browser may hold their only link."""
    if account := visitor():
        abort(
            409,
            f"You are already signed in as {ladder().shown_name(account.name)}. To be somebody"
            " else, first save your link and sign out, on your page.",
        )


def as_sentence(error: Exception) -> str:
    """Return an error's message with a capital and a full stop."""
    message = str(error)
    return f"{message[:1].upper()}{message[1:]}."
