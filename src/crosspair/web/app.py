"""The web application, and how it answers when something goes wrong."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from crosspair.errors import CrosspairError
from crosspair.web import job_routes, review_routes
from crosspair.web.bench import Bench
from crosspair.web.guard import Access, Guard
from crosspair.web.messages import reworded
from crosspair.web.pages import page, render
from crosspair.web.review import ConflictError
from crosspair.web.uploads import TooLargeError
from crosspair.web.workspace import NotFoundError

_STATUSES: dict[type, int] = {NotFoundError: 404, ConflictError: 409, TooLargeError: 413}


def create_app(bench: Bench, access: Access) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the network
    app.state.bench = bench
    app.add_middleware(Guard, access=access)
    app.include_router(job_routes.router)
    app.include_router(review_routes.router)
    app.add_api_route("/style.css", lambda: Response(render("workbench.css"), media_type="text/css"))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (CrosspairError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, CrosspairError):
        status, message = _STATUSES.get(type(error), 400), reworded(str(error))
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, message = 400, f"The value of “{first['loc'][-1]}” cannot be used. {first['msg']}."
    else:
        status, message = getattr(error, "status_code", 404), "There is no such page."
    if "text/html" in request.headers.get("accept", ""):
        return page("problem.html", status, message=message)
    return JSONResponse({"message": message}, status)
