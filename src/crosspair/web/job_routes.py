"""Choosing a job, giving it files, and following it."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from crosspair.errors import InputError
from crosspair.web.actions import checked_language
from crosspair.web.bench import AnyProject, Bench, TheBench
from crosspair.web.catalogue import EXAMPLE, JOBS, Job
from crosspair.web.downloads import write_download
from crosspair.web.jobs import SCORED
from crosspair.web.pages import page
from crosspair.web.runner import check_files
from crosspair.web.uploads import receive
from crosspair.web.workspace import NotFoundError, Project, Record

router = APIRouter()

_TO_SCORE = {"pairs": "documents.tsv", "terms": "glossary.tsv", "reuse": "passages.tsv"}


class Start(BaseModel):
    options: dict[str, str] = {}
    earlier: str = ""  # a job whose files stand in for those that are not given
    kept: list[str] = []  # the slots for which they do
    reviewed: str = ""  # a job whose result is to be scored


@router.get("/")
def home(bench: TheBench) -> Response:
    return page("home.html", projects=bench.workspace.listed())


@router.get("/new/{name}")
def form(bench: TheBench, name: str, earlier: str = "") -> Response:
    return page(
        "form.html",
        name=name,
        job=_job(name),
        earlier=bench.workspace[earlier] if earlier else None,
        finished=[one for one in bench.workspace.listed() if one.record.state == "done"],
        scored=SCORED,
        max_upload_mb=bench.max_upload_mb,
    )


@router.post("/new/{name}")
def create(bench: TheBench, name: str) -> dict[str, str]:
    _job(name)
    return _address(bench.workspace.create(Record(name)))


@router.post("/new/{name}/example")
def run_example(bench: TheBench, name: str) -> dict[str, str]:
    if not (files := _job(name).example):
        raise NotFoundError("This job has no example.")
    project = bench.workspace.create(Record(name, "Example: a bicycle workshop"))
    for slot, path in files.items():
        project.take(slot, EXAMPLE / path)
    bench.runner.start(project)
    return _address(project)


@router.put("/jobs/{project_id}/files/{slot}", status_code=204)
async def upload(request: Request, bench: TheBench, project: AnyProject, slot: str, name: str) -> None:
    if slot not in [one.name for one in _drafted(project).slots]:
        raise NotFoundError("This job takes no such file.")
    await receive(request, project, slot, name, bench.max_upload_mb)


@router.post("/jobs/{project_id}/start")
def start(bench: TheBench, project: AnyProject, given: Start) -> dict[str, str]:
    job = _drafted(project)
    for option in job.options:
        value = given.options.get(option.name, "").strip()
        project.record.options[option.name] = checked_language(value) if option.control == "language" else value
    if given.reviewed and not project.given("result"):
        _take_result(bench, project, given.reviewed)
    for slot in job.slots:
        if (
            slot.name in given.kept
            and not project.given(slot.name)
            and (path := bench.workspace[given.earlier].given(slot.name))
        ):
            for file in path.iterdir() if path.name == slot.name and path.is_dir() else [path]:
                project.take(slot.name, file)
    check_files(project)
    bench.runner.start(project)
    return _address(project)


@router.get("/jobs/{project_id}/progress")
async def progress(project: AnyProject) -> dict[str, Any]:
    stage, done, total = project.progress
    stage = "Waiting for an earlier job" if project.record.state == "waiting" else stage
    return {"state": project.record.state, "busy": project.busy, "stage": stage, "done": done, "total": total}


@router.post("/jobs/{project_id}/cancel")
def cancel(bench: TheBench, project: AnyProject) -> dict[str, str]:
    bench.runner.cancel(project)
    return _address(project)


@router.delete("/jobs/{project_id}")
def delete(bench: TheBench, project: AnyProject) -> dict[str, str]:
    bench.runner.cancel(project)
    bench.workspace.delete(project)
    return {"url": "/"}


def _job(name: str) -> Job:
    if name not in JOBS:
        raise NotFoundError("There is no such job.")
    return JOBS[name]


def _drafted(project: Project) -> Job:
    if project.record.state != "draft":
        raise InputError("This job has already started.")
    return JOBS[project.record.job]


def _take_result(bench: Bench, project: Project, reviewed: str) -> None:
    name, other = _TO_SCORE.get(project.record.options.get("kind", "")), bench.workspace[reviewed]
    if not name or other.record.state != "done":
        raise InputError("Of a job in the workspace, only documents, terms and reuse can be scored.")
    (folder := project.inputs / "result").mkdir(parents=True, exist_ok=True)
    write_download(other, name, folder)


def _address(project: Project) -> dict[str, str]:
    return {"url": f"/jobs/{project.id}"}
