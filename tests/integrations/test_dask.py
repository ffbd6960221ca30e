import json
import os
import platform
import resource
import socket
import subprocess
import time
from itertools import count, islice

import numpy as np
import pytest
from click.testing import CliRunner

import fastsense
from bench import processes
from fastsense import ClusterError, InputError, SettingsError
from fastsense.cli import main
from fastsense.tagging.formats import FORMATS
from fastsense.text.blocks import BLOCK_BYTES
from fastsense.text.sources import InputOptions, read_blocks
from fastsense.topics.jobs import TopicJob

pytest.importorskip("distributed", reason="needs the extra fastsense[dask]")

import dask

from bench.clusters import loopback_cluster
from fastsense.integrations.dask import ITEMS_A_THREAD, cluster_map
from fastsense.integrations.dask_tagging import _pack


def padded(text):
    """Blocks are cut by size, so blanks give many blocks for little work."""
    return text + " " * (BLOCK_BYTES // 3)


def write_records(path, texts):
    path.write_text("".join(json.dumps({"id": f"d{n}", "text": text}) + "\n" for n, text in enumerate(texts)))
    return path


@pytest.fixture(scope="module")
def corpus(news, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    long = "".join(map(padded, news[:8]))
    write_records(folder / "a.jsonl", [*map(padded, news[:7]), "", long, "Café 😀 banks"])
    (folder / "b.txt").write_text(long)
    (folder / "c.csv").write_text('id,text\n1,"A bank, a lake"\n')
    (folder / "d.conllu").write_text("1\tBanks\tbank\tNOUN\tNNS\t_\t0\troot\t_\t_\n\n")
    return folder


def tag(*arguments):
    return CliRunner().invoke(main, ["tag", *map(str, arguments)])


def deliveries(cluster):
    on_workers = cluster.client.run(lambda dask_worker: list(dask_worker.plugins)).values()
    on_scheduler = cluster.client.run_on_scheduler(
        lambda dask_scheduler: [*dask_scheduler.plugins, *dask_scheduler.worker_plugins]
    )
    return [name for names in (*on_workers, on_scheduler) for name in names if name.startswith("fastsense")]


@pytest.mark.parametrize("form", FORMATS)
def test_output_is_that_of_a_local_run(cluster, corpus, unified_file, small_model_path, form):
    sources = [unified_file] if form == "key" else [corpus, unified_file]
    arguments = *sources, "-m", small_model_path, "--format", form, "--top", 2
    local, remote = tag(*arguments), tag(*arguments, "--scheduler", cluster.address)
    assert (local.exit_code, remote.exit_code) == (0, 0), remote.stderr
    assert b"bank" in local.stdout_bytes
    assert remote.stdout_bytes == local.stdout_bytes


def test_a_model_that_is_in_no_file_tags_on_a_client(cluster, small_model, news, tmp_path):
    (tmp_path / "terms.csv").write_text("term,sense,definition\nZQX,zqx-1,a police force\n")
    model = small_model.with_glossary(tmp_path / "terms.csv")
    texts = ["ZQX", *map(padded, news[:7]), "".join(map(padded, news[:5]))]
    options = {"method": "l2r", "top": 3, "min_score": 0.3}
    tagged = list(model.tag_many(texts, client=cluster.client, **options))
    assert tagged == list(model.tag_many(texts, **options))
    assert tagged[0][0].sense_key == "zqx-1"
    assert not deliveries(cluster)


def test_the_bundled_model_is_not_sent_but_one_made_from_it_is(cluster, news, monkeypatch):
    bundled, adapted = fastsense.load(), fastsense.train(news[:50], base="default")
    tagged = list(adapted.tag_many(news[:2], client=cluster.client))
    assert tagged == list(adapted.tag_many(news[:2])) != list(bundled.tag_many(news[:2]))
    monkeypatch.setattr("fastsense.integrations.dask.MAX_SHARED_BYTES", 10_000)
    assert list(bundled.tag_many(news[:2], client=cluster.client)) == list(bundled.tag_many(news[:2]))


def test_topics_are_those_of_one_local_thread(cluster, news, monkeypatch):
    options = {"dim": 8, "epochs": 1, "sense_epochs": 0, "topics": 3, "threads": 1, "smooth": False}
    local = fastsense.train(news[:150], **options).topics.arrays()
    monkeypatch.delattr(TopicJob, "run")  # only the workers can train a topic now
    remote = fastsense.train(news[:150], client=cluster.address, **options)
    assert np.count_nonzero(np.diff(local["starts"])) > 1
    np.testing.assert_equal(remote.topics.arrays(), local)


def test_training_checks_the_cluster_before_it_reads(news):
    corpus = iter(news)
    with pytest.raises(SettingsError, match="--topics"):
        fastsense.train(corpus, client="tcp://127.0.0.1:1")
    with pytest.raises(ClusterError):
        fastsense.train(corpus, topics=2, client="")
    assert next(corpus) == news[0]


def test_out_of_order_a_slow_item_holds_up_no_other(cluster, tmp_path):
    def work(shared, item):
        while item == 0 and not (tmp_path / "go").exists():
            time.sleep(0.01)
        return item

    results = cluster_map(cluster.client, work, range(12), in_order=False)
    first = next(results)
    (tmp_path / "go").touch()
    assert sorted([first, *results]) == list(range(12))


def test_every_worker_prepares_once_and_works(cluster):
    def work(shared, item):
        time.sleep(0.02)
        return shared, item

    results = list(cluster_map(cluster.client, work, range(30), lambda: (os.getpid(), time.time())))
    assert [item for _, item in results] == list(range(30))
    prepared = {shared for shared, _ in results}
    assert sorted(pid for pid, _ in prepared) == sorted(worker.pid for worker in cluster.workers)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc's allocator is set")
def test_a_worker_reuses_freed_memory_only_while_a_run_lasts(cluster):
    def page_faults(*_):
        bytearray(b"x") * 2**23
        before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
        bytearray(b"x") * 2**23
        return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before

    (during,) = cluster_map(cluster.client, page_faults, [None])
    assert during < cluster.client.submit(page_faults, pure=False).result()


def test_an_endless_source_is_read_only_a_little_ahead(cluster):
    source = count()
    results = cluster_map(cluster.client, lambda shared, item: shared * item, source, lambda: 2)
    assert list(islice(results, 3)) == [0, 2, 4]
    assert next(source) <= 3 + 2 * ITEMS_A_THREAD
    results.close()
    assert not deliveries(cluster)


def test_a_task_carries_neither_the_model_nor_the_rest_of_its_document(corpus, small_model):
    tagger = small_model.tagger()
    for block in read_blocks(corpus, InputOptions()):
        data, long = _pack((lambda: (tagger, tagger.inventory), block), tagger)
        assert len(data) + sum(map(len, long)) < 1.5 * BLOCK_BYTES


def test_bad_input_is_reported_as_it_is_locally(cluster, small_model, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"text": "A bank."}\n{"text": \n')
    blocks = read_blocks(tmp_path / "bad.jsonl", InputOptions())
    with pytest.raises(InputError, match=r"bad\.jsonl, line 2"):
        list(FORMATS["jsonl"](small_model.tagger(client=cluster.client), blocks, None))


def test_a_worker_with_another_version_is_refused(cluster, small_model, monkeypatch):
    monkeypatch.setattr("fastsense.integrations.dask.VERSION", "0.0.0")
    with pytest.raises(ClusterError, match=r"Install 0\.0\.0"):
        list(small_model.tag_many(["A bank."], client=cluster.client))


def test_a_killed_command_leaves_no_model_on_the_cluster(cluster, small_model_path):
    command = processes.fastsense("tag", "-", "-m", small_model_path, "--scheduler", cluster.address)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: len(deliveries(cluster)) == 4)
        finally:
            process.kill()
    wait_until(lambda: not deliveries(cluster))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_killed_workers_lose_and_repeat_nothing_and_a_killed_scheduler_is_reported(
    small_model, news, tmp_path
):
    texts = list(map(padded, news[:90]))
    with loopback_cluster(tmp_path) as cluster:
        results = small_model.tag_many(texts, client=cluster.address)
        tagged = list(islice(results, 10))
        cluster.workers[0].kill()
        tagged += islice(results, 30)
        cluster.workers[1].kill()
        cluster.add_worker()  # which has never seen the model
        assert tagged + list(results) == list(small_model.tag_many(texts))

        results = small_model.tag_many(texts, client=cluster.address)
        next(results)
        cluster.scheduler.kill()
        with pytest.raises(ClusterError, match="scheduler went away"):
            list(results)


def test_a_scheduler_that_is_not_there(small_model_path, tmp_path):
    with socket.socket() as unused, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = tag(
            "--text", "A bank.", "-m", small_model_path, "--scheduler", address, "-o", tmp_path / "out"
        )
    assert result.exit_code == 1
    assert f"Cannot reach a Dask scheduler at {address}" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("client", ["", 8786, "nonsense://127.0.0.1:1"])
def test_what_is_no_cluster(small_model, client):
    with pytest.raises(ClusterError, match="address"):
        list(small_model.tag_many(["A bank."], client=client))
