import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from crosspair import InputError
from crosspair.formats.models import model_folder

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real data that lies beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def news(data):
    """Gives a language's 1,997 NTREX sentences; line n is the same sentence in every language."""
    return lambda language: (data / "news" / "ntrex" / f"{language}.txt").read_text("utf-8").splitlines()


@pytest.fixture(scope="session")
def model():
    """The name of a small sentence encoder, fetched if need be."""
    pytest.importorskip("sentence_transformers", reason="the 'encoder' extra is absent")
    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    try:
        model_folder(name, "modules.json")
    except InputError as error:
        pytest.skip(str(error))
    return name


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROSSPAIR_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def example():
    return ROOT / "example"


@pytest.fixture(scope="session")
def run():
    """Runs the installed command as a user would."""

    def run(*arguments, **options):
        command = [Path(sys.executable).with_name("crosspair"), *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)

    return run
