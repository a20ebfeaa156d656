"""This route lets an organiser give an entrant another name.

The account and the entry keep their stored name, so no link ends and no game is played again.
"""

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from arena.server.names import BadName, NameTaken, check_name
from arena.server.web.organiser import entrant_or_404
from arena.server.web.visit import ID, ladder, signed_in_organiser

routes = Blueprint("renaming", __name__, url_prefix="/organiser")
# These tables have members' names. Each comes with the condition for the rows of the account ?2.
_PERSONAL_NAMES = {
    "members": "account = ?2",
    "senders": "upload IN (SELECT id FROM uploads WHERE account = ?2)",
}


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
        # A founder who gave no name of their own has the team's.
        values = (name, account.id, account.name, ladder().shown_name(account.name))
        for table, of_team in _PERSONAL_NAMES.items():
            sql = f"UPDATE {table} SET name = ?1 WHERE {of_team} AND name IN (?3, ?4)"
            connection.execute(sql, values)
        connection.execute(
            "INSERT INTO renames (name, new_name) VALUES (?, ?)", (account.name, name)
        )
    return redirect(f"/organiser/entrants/{id}", 303)
