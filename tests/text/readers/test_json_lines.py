import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.errors import InputError
from fastsense.text.readers import stream

VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "id", "}"]), inner),
    max_leaves=5,
)
RECORDS = st.fixed_dictionaries(
    {"a": VALUES, "text": st.text(), "z": VALUES, "id": st.text() | st.integers()}
)


@given(records=st.lists(RECORDS, max_size=3), escaped=st.booleans())
def test_reads_what_the_json_module_writes(read, tmp_path_factory, records, escaped):
    path = tmp_path_factory.getbasetemp() / "records.ndjson"
    path.write_bytes("\n".join(json.dumps(record, ensure_ascii=escaped) for record in records).encode())
    assert read(path) == [(record["id"], record["text"]) for record in records]


@given(st.data())
def test_a_mangled_record_is_read_or_refused(read, tmp_path_factory, data):
    record = r'{"id": "a\"", "x": [1, {"y": null}], "text": "caf\u00e9 \ud83d\ude00 and so on and on\n"}'
    at, size = data.draw(st.integers(0, len(record))), data.draw(st.integers(0, 3))
    record = record[:at] + data.draw(st.sampled_from(["", *'"\\{}[],: 1\n'])) + record[at + size :]
    path = tmp_path_factory.getbasetemp() / "mangled.jsonl"
    path.write_text(record)
    try:
        found = read(path)
    except InputError as error:
        assert "mangled.jsonl, line" in str(error)
    else:
        assert len(found) == 1


def test_files_as_people_save_them(read, save):
    content = '\ufeff{"body":"a"}\r\n\r\n  { "body" : null , "id" : null }  \r\n{"\\u0062ody": "\\ud83d!"}'
    assert read(save("a.json", content), field="body") == [(1, "a"), (3, ""), (4, "\ufffd!")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"title": "a", "body": "b"}', r"no field 'text' \(it has: title, body\).*--field"),
        ('{"text": ["a"]}', "'text' is not a string"),
        ('{"text": "cut sho', "not JSON"),
        ('{"text": "a"} {"text": "b"}', "not JSON"),
        ('{"text": "a", "id": 0x1}', "not JSON"),
        ('{"text": "a", "id": [1]}', "id must be a string or a number"),
        ('"a"', "must be an object"),
        ('[{"text": "a"}]', "one whole object on each line"),
    ],
)
def test_faults_name_the_line_and_the_cause(read, save, line, message):
    with pytest.raises(InputError, match=f"line 100001: .*{message}"):
        read(save("a.jsonl", '{"text": "fine"}\n' * 100_000 + line))


@pytest.mark.parametrize(
    ("name", "start"), [("a.jsonl", '\n{"text": "'), ("a.csv", 'text\n"'), ("wiki_00", '<doc id="1">\n')]
)
def test_a_record_past_the_limit_is_refused(read, save, monkeypatch, name, start):
    monkeypatch.setattr(stream, "MAX_RECORD_BYTES", 2**21)
    with pytest.raises(InputError, match="record is over 2 MB"):
        read(save(name, start + "word " * 500_000))
