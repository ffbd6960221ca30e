import gzip

import pytest

from fastsense import InputError
from fastsense.inventory.definitions import describe
from fastsense.inventory.glossary import read_glossary

CLEAN = 'term,sense id,definition\nIT,007,"computers, and ""help"""\nPull request,=1+1,a change\n'
SENSES = [("IT", "007", 'computers, and "help"'), ("pull_request", "=1+1", "a change")]


def listed(inventory):
    lemmas = inventory.lemmas.take(inventory.entry_lemmas[inventory.sense_entries])
    return [(lemma, inventory.sense_keys[at], describe(inventory, at)) for at, lemma in enumerate(lemmas)]


def read(tmp_path, content, name="terms.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return listed(read_glossary(tmp_path / name))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        f"```csv\n{CLEAN}```\n",
        '| term | id | gloss |\n| --- | :-- | --- |\n| IT | 007 | computers, and "help" |\n'
        "| Pull request | =1+1 | a change |\n",
        "Our terms,,\n,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN + "term,sense id,definition\nIT,007,\n",
        'sep=;\nTerm;Sense_ID;Gloss\nIT;007;"computers, and ""help"""\n Pull\xa0 request ; =1+1 ;a change\n',
        "Owner\tMeaning\tID\tTERMS\tCase sensitive\n"
        'A\tcomputers, and "help"\t007\tIT\nB\t"a\nchange"\t=1+1\tpull request\n',
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == SENSES


def test_a_compressed_table(tmp_path):
    assert read(tmp_path, gzip.compress(CLEAN.encode()), "terms.CSV.GZ") == SENSES


def test_three_columns_need_no_header(tmp_path, caplog):
    assert read(tmp_path, CLEAN.partition("\n")[2]) == SENSES
    assert "has no header" in caplog.text
    assert read(tmp_path, "a\tb\tone, two, three\n") == [("a", "b", "one, two, three")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        ("term,sense id,definition\n", "has no rows"),
        ("term,definition\nIT,computers\n", "needs a header row with the columns term, sense id, definition"),
        ("term,number,definition\nIT,1,computers\n", "It starts: 'term, number, definition'"),
        ("term,id,definition,Term\n", "several columns called 'term'"),
        (CLEAN + "PM,pm,late, or a minister\n", "line 4: this row has more cells"),
        (CLEAN + 'PM,pm,"late\n', "line 4: a quoted cell is never closed"),
        (CLEAN + ",pm,late\n", "line 4: this row has no term"),
        (CLEAN + "PM\n", "line 4: this row has no sense id"),
        (CLEAN + "PM,pm,\n", "line 4: the sense 'pm' has no definition"),
        (CLEAN + "PM,007,late\n", "line 4: the sense id '007' has another definition on line 2"),
        (CLEAN + "a " * 101 + ",x,y\n", "line 4: this term has over 200 characters"),
        ("term,id,definition,case sensitive\nIT,1,x,maybe\n", "line 2: 'case sensitive' must be yes, no"),
        (
            (CLEAN + "café,c,d\n").encode("cp1252"),
            "line 4: this is not UTF-8 text. Name .* with --table-encoding",
        ),
        (CLEAN.encode("utf-16"), "line 1: .* with --table-encoding"),
        (b"PK\3\4", "an Office document"),
    ],
)
def test_a_faulty_table_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_case_sensitive_term_also_has_the_senses_that_are_not(table):
    rows = [("PM", "minister", "x"), ("pm", "afternoon", "y"), ("Prime Minister", "minister", "")]
    assert listed(read_glossary(table(rows))) == [
        ("PM", "minister", "x"),
        ("PM", "afternoon", "y"),
        ("pm", "afternoon", "y"),
        ("prime_minister", "minister", "x"),
    ]
