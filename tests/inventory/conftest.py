import csv
import random

import pytest

import fastsense

# German, with English function words ("will", "was", "an", "so") as the only words that tell topics apart.
TOPICS = {
    "money": ["geld", "konto", "kredit", "zinsen", "kunde", "sparen", "filiale", "will", "was"],
    "park": ["wiese", "sitzen", "holz", "schatten", "baum", "garten", "ruhe", "an", "so"],
}
SHARED = ["der", "die", "das", "und", "ist", "nicht", "ein", "mit"]


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """Writes rows as a CSV file, under a header."""

    def write(rows, header=("term", "sense id", "definition")):
        path = tmp_path_factory.mktemp("table") / "table.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return path

    return write


@pytest.fixture(scope="session")
def german():
    """Makes documents on one topic, each with one "Bank" in it."""

    def documents(topic, count, seed=0):
        generator = random.Random(f"{topic}{seed}")

        def words():
            return " ".join(generator.choice(generator.choice([TOPICS[topic], SHARED])) for _ in range(10))

        return [f"{words()} Bank {words()}." for _ in range(count)]

    return documents


@pytest.fixture(scope="session")
def train_german(german):
    def train(inventory, money=300, park=300, **options):
        corpus = german("money", money) + german("park", park)
        random.Random(0).shuffle(corpus)
        return fastsense.train(corpus, inventory=inventory, dim=16, sample=0, threads=1, **options)

    return train


@pytest.fixture(scope="session")
def banks(table):
    return table([("Bank", "Geld", "Institut für Geld und Kredit"), ("Bank", "Sitz", "zum Sitzen, aus Holz")])


@pytest.fixture(scope="session")
def german_model(train_german, banks):
    return train_german(banks)


@pytest.fixture
def tiny_wordnet(tmp_path):
    """A folder in WordNet's format. Its offsets are not Princeton's, and it has no index.sense."""
    synsets = {
        "noun": {
            "slope": "17 n 01 slope 0 001 ~ {bank} n 0000 | ground that rises",
            "bank": '17 n 02 bank 1 Riverside 0 001 @ {slope} n 0000 | land beside the water; "a muddy bank"',
            "firm": "14 n 01 bank 0 000 | a firm that keeps money",
        },
        "verb": {"go": "38 v 01 go 0 000 | move along"},
        "adj": {
            "head": "00 a 01 preceding(a) 0 001 & {above} a 0000 | coming before",
            "above": "00 s 01 above 0 001 & {head} a 0000 | said earlier",
        },
        "adv": {},
    }
    indexes = {
        "noun": ["bank n 2 0 2 1 {firm} {bank}", "riverside n 1 0 1 0 {bank}", "slope n 1 0 1 0 {slope}"],
        "verb": ["go v 1 0 1 0 {go}"],
        "adj": ["above a 1 0 1 0 {above}", "preceding a 1 0 1 0 {head}"],
        "adv": [],
    }
    folder = tmp_path / "wordnet"
    folder.mkdir(0o755)
    files = {
        "lexnames": "".join(f"{number:02} file.{number} 1\n" for number in range(45)),
        "cntlist.rev": "above%5:00:00:preceding(a):00 1 13\nbank%1:14:00:: 1 4\n",
    }
    for ending, lines in synsets.items():
        offsets, size = {}, 0
        for name, line in lines.items():
            offsets[name] = f"{size:08}"
            size += len(line.format(**dict.fromkeys(lines, "0" * 8))) + 10
        files[f"data.{ending}"] = "".join(f"{{{name}}} {line}\n" for name, line in lines.items()).format(
            **offsets
        )
        files[f"index.{ending}"] = "".join(f"{line}\n" for line in indexes[ending]).format(**offsets)
        files[f"{ending}.exc"] = "went go\n" if ending == "verb" else ""
    for name, text in files.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o644)
    return folder
