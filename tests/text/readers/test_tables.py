import csv
import io
import random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from fastsense.errors import InputError

CELLS = st.text(' ,;\t"\r\n\\aé', max_size=25)


def written(rows, **dialect):
    table = io.StringIO()
    csv.writer(table, **dialect).writerows([("id", "text", "note"), *rows])
    return table.getvalue()


@given(
    rows=st.lists(st.tuples(CELLS.map("<{}>".format), CELLS, CELLS), max_size=4),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_reads_what_the_csv_module_writes(read, tmp_path_factory, rows, delimiter, quoting):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(written(rows, delimiter=delimiter, quoting=quoting).encode())
    # Tabs and line breaks in one cell can be mistaken for rows, which is an error rather than a guess.
    assume(delimiter != "\t" or not any("\t" in cell and {*cell} & {*"\r\n"} for row in rows for cell in row))
    assert read(path) == [row[:2] for row in rows]


def test_rows_survive_the_blocks(read, save):
    rng = random.Random(0)
    rows = [(str(number), '"é",\r\n' * rng.randrange(30), "") for number in range(40_000)]
    assert read(save("a.csv", written(rows))) == [row[:2] for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n007,"a, b"\n8,\n',
        "\ufeffID;Text\r\n007;a, b\r\n8;\r\n",
        "sep=;\nSome text, 2024\n\n;;\n id ; text ;\n;;\n007;a, b;;\n\n8;\n",
        'text, id\r"a, b" , 007\r, 8',
        "id\ttext\n007\ta, b\n8\t",
    ],
)
def test_tables_as_people_save_them(read, save, content):
    assert read(save("a.CSV", content)) == [("007", "a, b"), ("8", "")]


def test_one_column_needs_no_quotes_and_rows_are_known_by_their_lines(read, save):
    assert read(save("a.csv", 'body\n"a\nb"\nc, d; e\n""\n'), field="body") == [
        (2, "a\nb"),
        (4, "c, d; e"),
        (5, ""),
    ]


def test_tsv_without_quoting(read, save):
    rows = [("1", '"Go," he said.'), ("2", '"Never closed'), ("3", 'A 5" nail')]
    assert read(save("a.tsv", "\n".join(map("\t".join, [("id", "text"), *rows])))) == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;body\n1;a", r"no column 'text' \(it starts: id, body\).*--field"),
        ("id,text\n1,a\nb\n", "line 3: this row ends before"),
        ("text,text\na,b", "several columns"),
        ('id,text\n1,"a\nb"\n2,c, d\n', "line 4: this row has more cells"),
        ('id,text\n1,a\n2,"b\n', "line 3: a quoted cell is never closed"),
        ('id,text\n1,"a "b" c"\n', "line 2: a quoted cell goes on"),
    ],
)
def test_faults_name_the_cause(read, save, content, message):
    with pytest.raises(InputError, match=message):
        read(save("a.csv", content))
