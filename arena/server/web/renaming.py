"""This route lets an organiser give an entrant another name.

The account and the entry keep their stored name, so no link ends and no game is played again.
"""

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from arena.server.names import BadName, NameTaken, check_name
from arena.server.web.organiser import entrant_or_404
from arena.server.web.visit import ID, ladder, signed_in_organiser

routes = Blueprint("renaming", __name__, url_prefix="/organiser")


@routes.post(f"/entrants/{ID}/rename")
def rename_entrant(id: int) -> Response:
    """Show an entrant under the form's `name` from now on."""
    signed_in_organiser()
    account = entrant_or_404(id)
    with ladder().database.transaction() as connection:
        try:
            name = check_name(ladder(), request.form.get("name", ""), own=account)
        except (BadName, NameTaken) as error:
            abort(409 if isinstance(error, NameTaken) else 400, f"Nobody was renamed: {error}.")
        connection.execute(
            "INSERT INTO renames (name, new_name) VALUES (?, ?)", (account.name, name)
        )
    return redirect(f"/organiser/entrants/{id}", 303)
