"""What every request can reach."""

from typing import Annotated, NamedTuple

from fastapi import Depends, Request

from crosspair.web.runner import Runner
from crosspair.web.workspace import NotFoundError, Project, Workspace


class Bench(NamedTuple):
    workspace: Workspace
    runner: Runner
    max_upload_mb: int


async def _bench(request: Request) -> Bench:
    return request.app.state.bench


TheBench = Annotated[Bench, Depends(_bench)]


async def _project(bench: TheBench, project_id: str) -> Project:
    return bench.workspace[project_id]


AnyProject = Annotated[Project, Depends(_project)]


async def _finished(project: AnyProject) -> Project:
    if project.record.state != "done":
        raise NotFoundError("This job has no result.")
    return project


Finished = Annotated[Project, Depends(_finished)]
