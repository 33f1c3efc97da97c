import pytest

# Model-written.
GLOSSARY = """\
politique agricole|agricultural policy
politique économique|economic policy
politique de la pêche|fisheries policy
produit agricole|agricultural product
produit de la pêche|fisheries product
produit chimique|chemical product
industrie chimique|chemical industry
industrie de la pêche|fisheries industry
transport maritime|maritime transport
transport public|public transport
dette publique|public debt
coopération économique|economic cooperation
coopération technique|technical cooperation
énergie nucléaire|nuclear energy
énergie solaire|solar energy
pollution atmosphérique|atmospheric pollution
démocratie|democracy
photographie|photography
Union européenne|European Union
Parlement européen|European Parliament"""
WORDS = """politique|policy agricole|agricultural économique|economic pêche|fisheries produit|product chimique|chemical
industrie|industry transport|transport maritime|maritime public|public publique|public dette|debt technique|technical
coopération|cooperation énergie|energy nucléaire|nuclear solaire|solar pollution|pollution atmosphérique|atmospheric
union|union parlement|parliament européen|european européenne|european"""


@pytest.fixture(scope="session")
def pairs():
    return [tuple(line.split("|")) for line in GLOSSARY.splitlines()]


@pytest.fixture(scope="session")
def lists(pairs):
    return [sorted(terms) for terms in zip(*pairs, strict=True)]


@pytest.fixture(scope="session")
def dictionary(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "dictionary.tsv"
    path.write_text("\n".join(WORDS.split()).replace("|", "\t"), "utf-8")
    return path


@pytest.fixture
def list_files(lists, tmp_path):
    paths = tmp_path / "fr.txt", tmp_path / "en.txt"
    for path, terms in zip(paths, lists, strict=True):
        path.write_text("\n".join(terms), "utf-8")
    return paths
