"""Looking at a result, correcting it, and taking it away."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse, JSONResponse
from starlette.background import BackgroundTask

from crosspair.web.actions import Action, perform
from crosspair.web.bench import AnyProject, Finished
from crosspair.web.details import details_of
from crosspair.web.downloads import offered, write_download
from crosspair.web.lists import Place, listing
from crosspair.web.pages import page, render
from crosspair.web.review import ConflictError, Outcome, open_review
from crosspair.web.views import view_of

router = APIRouter(prefix="/jobs/{project_id}")

Here = Annotated[Place, Query()]


@router.get("")
def show(project: AnyProject, place: Here) -> Response:
    busy = project.busy  # read once, since the job may end while the page is drawn
    if busy or project.record.state != "done":
        return page("progress.html", project=project, busy=busy)
    with open_review(project.review) as review:
        if "scores" in review.settings:
            return page("scores.html", project=project, review=review, downloads=offered(review))
        return page("review.html", **view_of(project, review, listing(review, place)))


@router.post("/actions")
def act(project: Finished, place: Here, action: Action) -> Response:
    """The answer follows the commit, so whatever it acknowledges is on disk."""
    try:
        with open_review(project.review, action.revision) as review:
            outcome, status = perform(project, review, action), 200
    except ConflictError as error:
        outcome, status = Outcome(str(error)), 409
    focus = outcome.focus
    if focus and focus.kind == "queries":
        place = Place(parent=focus.id or 0)
    elif focus and place.show == "order" and focus.kind == place.kind and action.name in ("undo", "redo"):
        place = place.model_copy(update={"focus": focus.id})
    with open_review(project.review) as review:
        shown = listing(review, place)
        html = render("desk.html", **view_of(project, review, shown))
    answer = {"message": outcome.message, "html": html, "url": shown.place.link(), "focus": focus and focus.id}
    return JSONResponse(answer, status)


@router.get("/rows/{row_id}/{dialog}")
def open_dialog(project: Finished, row_id: int, dialog: Literal["edit", "split", "pick", "read"]) -> dict[str, str]:
    with open_review(project.review) as review:
        row = review.row(row_id)
        values = details_of(project, review, row, dialog)
        return {"html": render("dialogs.html", dialog=dialog, row=row, languages=review.languages, **values)}


@router.get("/downloads/{name}")
def download(project: Finished, name: str) -> Response:
    folder = Path(tempfile.mkdtemp(prefix="download-", dir=project.folder))
    try:
        path = write_download(project, name, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return FileResponse(path, filename=path.name, background=BackgroundTask(shutil.rmtree, folder, ignore_errors=True))
