"""Access, uploads, and what survives: through the command and plain requests."""

import json
import re
import shutil
import sqlite3
import time
from contextlib import closing

import httpx
import pytest


def ids(response):
    return list(map(int, re.findall(r'data-row="(\d+)"', response.text)))


def test_address_is_local_with_a_token(bench):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", bench.address)


@pytest.mark.parametrize("path", ["/", "/?token=wrong", "/?token=é", "/style.css", "/static/review.js", "/new/memory"])
def test_nothing_without_the_token(bench, path):
    assert httpx.get(bench.origin + path, trust_env=False).status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "127.0.0.1.example.org"},
        {"Host": "["},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(bench, headers):
    assert bench.client.get("/", headers=headers).status_code == 403
    assert bench.client.post("/new/memory", headers=headers).status_code == 403


@pytest.mark.parametrize("name", ["../x", "../../../x", "a/../../x", "/x", "..\\x", "", ".", "a\0b", "a//b", "x" * 300])
def test_file_names_stay_in_their_slot(bench, name):
    url = bench.draft("memory")
    response = bench.client.put(f"{url}/files/source", params={"name": name}, content=b"text")
    assert response.status_code == 400
    assert "file name" in response.json()["message"]
    assert not list(bench.workspace.rglob("x"))


def test_addresses_name_no_files(bench):
    url = bench.example("terms")
    for path in (
        "/static/%2e%2e/app.py",
        "/jobs/%2e%2e",
        f"{url}/downloads/job.json",
        f"{url}/downloads/..%2Fjob.json",
    ):
        assert bench.client.get(path).status_code == 404
    assert bench.client.put(bench.draft("terms") + "/files/%2e%2e?name=x", content=b"text").status_code == 404
    assert bench.client.put(f"{url}/files/source?name=x", content=b"text").status_code == 400


def test_uploaded_folder_is_not_followed_to_its_inputs(bench, aligned):
    assert json.loads((aligned / "run.json").read_text())["settings"]["source"]
    url = bench.start(
        "folder", {"folder": {file.name: file.read_bytes() for file in aligned.glob("*.*") if file.is_file()}}
    )
    bench.wait(url)
    bench.example("terms")  # jobs run in turn, so the first has wholly ended
    unpaired = bench.client.get(f"{url}?show=alone").text
    assert "locks.txt" in unpaired
    assert "Choosing" not in unpaired


def test_upload_limit_holds_without_a_declared_length(bench):
    url = bench.draft("memory")
    assert bench.client.put(f"{url}/files/source?name=a.txt", content=b"x" * 1_500_000).status_code == 204
    response = bench.client.put(f"{url}/files/target?name=b.txt", content=iter([b"x" * 100_000] * 7))
    assert response.status_code == 413
    assert "With b.txt, the files are over 2 MB" in response.json()["message"]
    assert not list(bench.workspace.rglob("b.txt"))
    assert "Two files" in bench.client.put(f"{url}/files/source?name=a.txt", content=b"x").json()["message"]


@pytest.mark.parametrize(
    ("job", "files", "message"),
    [
        ("search", {"documents": {"a.csv": "id,body\n1,Chain"}}, "rename the one that holds the text"),
        ("folder", {"folder": {"a.txt": "a", "b.txt": "b"}}, "has no run.json"),
        ("texts", {"source": {"a.txt": ""}, "target": {"b.txt": "Text."}}, "a.txt has no documents with text"),
        ("terms", {"source": {"a.csv": "x,y\nun,deux"}, "target": {"b.txt": "one"}}, "“Source column”"),
    ],
)
def test_failures_name_the_cause_and_no_path(bench, job, files, message):
    url = bench.start(job, files)
    assert bench.wait(url) == "failed"
    text = bench.client.get(url).text
    assert message in text
    assert str(bench.workspace) not in text


def test_cancelling_and_deleting(bench, example):
    text = (example / "en" / "brakes.txt").read_text("utf-8")
    lines = "".join(json.dumps({"text": f"{number} {text}"}) + "\n" for number in range(1500))
    running, waiting = (
        bench.start("memory", {"source": {"a.jsonl": lines}, "target": {"b.jsonl": lines}}) for _ in "ab"
    )
    for url in (waiting, running):
        bench.client.post(f"{url}/cancel")
    bench.client.delete(running)
    bench.example("terms")
    assert bench.wait(waiting) == "cancelled"
    assert not (bench.workspace / waiting.split("/")[-1] / "review.sqlite").exists()
    assert not (bench.workspace / running.split("/")[-1]).exists()
    assert bench.client.get(running).status_code == 404


def test_tabs_conflict_only_over_the_same_thing(bench):
    url = bench.example("terms")
    first, second, *_ = ids(bench.client.get(url))
    assert bench.act(url, "reject", 0, rows=[first]).status_code == 200
    assert bench.act(url, "accept", 0, rows=[second]).status_code == 200
    assert bench.act(url, "threshold", 0, kind="terms", value=60).status_code == 200
    before = bench.table(url, "glossary.tsv")
    for name in ("accept", "edit", "threshold", "undo"):
        assert bench.act(url, name, 0, rows=[first], source="a", target="b", kind="terms").status_code == 409
    assert bench.table(url, "glossary.tsv") == before


def test_a_reviewed_result_is_scored(bench, example):
    reviewed, url = bench.example("memory"), bench.draft("score")
    bench.act(reviewed, "reject", 0, rows=ids(bench.client.get(reviewed))[:3])
    bench.client.put(f"{url}/files/gold?name=gold.tsv", content=(example / "gold.tsv").read_bytes())
    bench.client.post(f"{url}/start", json={"options": {"kind": "pairs"}, "reviewed": reviewed.split("/")[-1]})
    assert bench.wait(url) == "done"
    assert "<strong>0.500</strong><span>Recall" in bench.client.get(url).text


def test_an_untouched_review_gives_the_memory_of_align(bench, aligned):
    units = bench.client.get(bench.example("memory") + "/downloads/memory.tmx").text
    assert re.sub('.*"x-review".*\n', "", units) == (aligned / "memory.tmx").read_text("utf-8")


def test_killing_loses_no_acknowledged_decision(serve, aligned, tmp_path, run):
    folder = shutil.copytree(aligned, tmp_path / "result")
    first = serve(folder)
    url = first.first_page
    assert first.wait(url) == "done"
    deadline = time.monotonic() + 120
    # Other candidates arrive in the background: the pair's own two names, and then more.
    while len(set(re.findall(r"[a-z-]+\.txt", first.client.get(f"{url}/rows/1/pick").text))) < 3:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert "Another workbench" in run("serve", "--port", 0, "--workspace", first.workspace).stderr
    before = first.table(url, "sentences.tsv")
    for revision, row in enumerate(ids(first.client.get(f"{url}?kind=sentences"))[:10]):
        first.act(url, "reject", revision, rows=[row]).raise_for_status()
    interrupted = first.client.post("/new/reuse/example").json()["url"]
    first.kill()

    second = serve(folder)
    assert second.first_page == url
    assert len(second.table(url, "sentences.tsv")) == len(before) - 10
    second.act(url, "undo", 10).raise_for_status()
    assert len(second.table(url, "sentences.tsv")) == len(before) - 9
    assert "closed before this job had finished" in second.client.get(interrupted).text

    with closing(sqlite3.connect(second.workspace / url.split("/")[-1] / "review.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "newer crosspair" in second.client.get(url).json()["message"]


def test_command_explains_a_taken_port_and_a_wrong_folder(bench, run, tmp_path):
    assert "Choose another --port" in run("serve", "--port", bench.client.base_url.port, "--workspace", tmp_path).stderr
    assert "has no run.json" in run("serve", tmp_path, "--workspace", tmp_path).stderr
