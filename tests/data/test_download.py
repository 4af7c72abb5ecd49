import gc
import hashlib
import io
import tempfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import numpy as np
import pooch
import pytest
from scipy.io import savemat

from mvsub.data import download
from mvsub.data.catalogue import find_set
from mvsub.data.errors import DataError
from mvsub.data.sources import Source

pytestmark = pytest.mark.usefixtures("cache_folder")

CONTENT = bytes(range(256)) * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.server.faults:
            return self.fail(self.server.faults.pop(0))
        self.send_response(self.server.status)
        if self.server.length is not None:
            self.send_header("Content-Length", str(self.server.length))
        self.end_headers()
        return self.wfile.write(self.server.body)

    def fail(self, fault):
        if fault != "hang up":
            status, headers = fault
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def pauses(monkeypatch):
    """The waits between attempts, which are recorded instead of made."""
    waits = []
    monkeypatch.setattr(download, "time", Mock(sleep=waits.append))
    return waits


@pytest.fixture
def server(monkeypatch, pauses):
    monkeypatch.setenv("MVSUB_OFFLINE", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.body, server.length = 0, 200, CONTENT, len(CONTENT)
        server.faults = []
        server.url = f"http://127.0.0.1:{server.server_port}/toy.bin"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def source(server):
    return Source(
        name="toy",
        title="Toy",
        credit="[bold]Somebody",
        terms="For tests :smile:",
        url=server.url,
        filename="toy.bin",
        hashes={"sha256": hashlib.sha256(CONTENT).hexdigest()},
    )


@pytest.mark.parametrize("length", [len(CONTENT), None])
def test_a_set_is_fetched_once_with_progress_credit_and_terms(
    server, source, tmp_path, capsys, length
):
    server.length = length
    folder = tmp_path / "数据 [red] (a, b)"
    for _ in range(2):
        assert source.obtain(folder).read_bytes() == CONTENT
    assert server.requests == 1
    assert list((folder / "toy").iterdir()) == [folder / "toy/toy.bin"]
    shown = capsys.readouterr()
    assert not shown.out
    for text in (
        source.credit,
        source.terms,
        source.url,
        str(folder),
        "/256.0 kB" if length else "/? kB",
    ):
        assert text in shown.err


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"body": CONTENT[:1000]}, "could not be downloaded"),
        ({"body": CONTENT[:1000], "length": None}, "discarded"),
        ({"body": CONTENT[::-1]}, "discarded"),
        ({"status": 404, "body": b"", "length": 0}, "404"),
    ],
    ids=["cut", "cut unannounced", "corrupt", "gone"],
)
def test_a_bad_download_leaves_nothing_and_can_be_retried(server, source, tmp_path, reply, message):
    vars(server).update(reply)
    with pytest.raises(DataError, match=message) as raised:
        source.obtain(tmp_path)
    assert f"Fetch {source.url} and save it as {tmp_path / 'toy/toy.bin'}" in str(raised.value)
    assert not list((tmp_path / "toy").iterdir())
    server.status, server.body, server.length = 200, CONTENT, len(CONTENT)
    assert source.obtain(tmp_path).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("faults", "waits"),
    [
        ([(503, {})], [1]),
        ([(502, {}), "hang up", (200, {"Content-Length": "9"})], [1, 2, 4]),
        ([(429, {"Retry-After": "7"}), (503, {"Retry-After": "3600"})], [7, 30]),
    ],
)
def test_a_passing_fault_is_waited_out(server, source, tmp_path, pauses, faults, waits):
    server.faults = list(faults)
    assert source.obtain(tmp_path).read_bytes() == CONTENT
    assert pauses == waits


@pytest.mark.parametrize(("status", "attempts"), [(503, 4), (404, 1), (403, 1)])
def test_attempts_are_few(server, source, tmp_path, status, attempts):
    server.faults = [(status, {})] * 9
    with pytest.raises(DataError, match=f"could not be downloaded .{status}"):
        source.obtain(tmp_path)
    assert server.requests == attempts


def test_a_download_is_invisible_until_verified_and_gone_after_ctrl_c(source, tmp_path):
    def interrupt(draft):
        assert draft.read_bytes() == CONTENT
        assert source.find(tmp_path) is None
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        source.obtain(tmp_path, check=interrupt)
    assert not list((tmp_path / "toy").iterdir())


def test_offline_the_message_says_which_file_goes_where(server, source, tmp_path, monkeypatch):
    monkeypatch.setenv("MVSUB_OFFLINE", "1")
    with pytest.raises(DataError, match="MVSUB_OFFLINE") as raised:
        source.obtain(tmp_path)
    assert f"Fetch {source.url} and save it as {tmp_path / 'toy/toy.bin'}" in str(raised.value)
    assert server.requests == 0
    assert not list(tmp_path.iterdir())


def test_without_a_network_it_says_the_same(source, tmp_path, monkeypatch):
    monkeypatch.setattr(pooch.HTTPDownloader, "__call__", Mock(side_effect=ConnectionError("down")))
    with pytest.raises(DataError, match=r"could not be downloaded \(down\)\. Fetch http"):
        source.obtain(tmp_path)


def test_a_read_only_data_folder_falls_back_to_the_cache(
    server, source, tmp_path, cache_folder, monkeypatch
):
    create = tempfile.TemporaryFile

    def refuse_data_folder(dir):  # file modes would not bind a root user
        if dir.is_relative_to(tmp_path):
            raise PermissionError
        return create(dir=dir)

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse_data_folder)
    for _ in range(2):
        assert source.obtain(tmp_path) == cache_folder / "data/toy/toy.bin"
    assert server.requests == 1


def test_with_nowhere_to_write_nothing_is_fetched(server, source, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MVSUB_CACHE_DIR", str(tmp_path / "file"))
    with pytest.raises(DataError, match="Set MVSUB_DATA_DIR"):
        source.obtain(tmp_path / "file")
    assert server.requests == 0


def test_a_file_on_disk_with_the_wrong_hash_is_refused_and_kept(server, source, tmp_path):
    path = source.obtain(tmp_path)
    path.write_bytes(b"mine")
    with pytest.raises(DataError, match="damaged, or is another version"):
        source.obtain(tmp_path)
    assert (path.read_bytes(), server.requests) == (b"mine", 1)


def served(server, name, body, **source):
    """A named set whose every address is the test's server, which sends `body`."""
    server.body, server.length = body, len(body)
    named = find_set(name)
    return replace(named, source=replace(named.source, url=server.url, mirrors=(), **source))


def served_features(server, name, widths):
    named = find_set(name)
    views = np.empty((1, len(widths)), dtype=object)
    for view, width in enumerate(widths):
        shape = named.n_samples, width
        views[0, view] = np.random.default_rng(view).integers(1, 99, shape, dtype=np.uint8)
    savemat(file := io.BytesIO(), {"X": views, "y": np.arange(named.n_samples) % named.n_classes})
    body = file.getvalue()
    return served(server, name, body, hashes={"sha256": hashlib.sha256(body).hexdigest()})


@pytest.mark.parametrize("name", ["cmu_pie", "coil100", "aloi100"])
def test_archives_without_a_hash_are_checked_by_content(server, tmp_path, name):
    empty_zip = b"PK\x05\x06" + bytes(18)
    named = served(server, name, empty_zip, hashes={})
    with pytest.raises(DataError, match="discarded"):
        named.load(tmp_path)
    assert named.path(tmp_path) is None


def test_alois_download_is_checked_by_its_md5(server, tmp_path):
    source = served(server, "aloi100", CONTENT).source
    with pytest.raises(DataError, match="discarded") as raised:
        source.obtain(tmp_path)
    assert "md5 is not 0347be95" in str(raised.value.__cause__)
    matching = replace(source, hashes={"md5": hashlib.md5(CONTENT).hexdigest()})
    assert matching.obtain(tmp_path).read_bytes() == CONTENT


@pytest.mark.parametrize("fault", [(404, {}), (200, {})], ids=["gone", "other bytes"])
def test_a_mirror_is_tried_if_the_first_address_fails(server, source, tmp_path, fault):
    server.faults = [fault]
    assert replace(source, mirrors=(server.url,)).obtain(tmp_path).read_bytes() == CONTENT
    assert server.requests == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["orl_mtv", "yale_mtv", "caltech101_7", "caltech101_20"])
def test_the_papers_files_are_fetched_and_their_views_named_by_width(server, tmp_path, name):
    widths = find_set(name).widths
    data = served_features(server, name, widths[::-1]).load(tmp_path)
    width_of = {view: X.shape[1] for view, X in zip(data.view_names, data.views, strict=True)}
    expected = {"LBP": 928, "Gabor": 48} if "caltech" in name else {"LBP": 3304, "Gabor": 6750}
    assert tuple(width_of.values()) == widths
    assert expected.items() <= width_of.items()


def test_a_fetched_file_of_other_shapes_is_refused(server, tmp_path):
    with pytest.raises(DataError, match=r"should hold 7 classes .* holds 7 in \[\(1474, 48\), "):
        served_features(server, "caltech101_7", [48, 40]).load(tmp_path)


def test_a_refused_request_leaves_no_connection_open(server, source, tmp_path):
    server.status, server.body, server.length = 404, b"gone", 4
    with pytest.raises(DataError, match="404"):
        source.obtain(tmp_path)
    gc.collect()  # an open socket would now warn, and warnings are errors
