import threading
from concurrent.futures import ThreadPoolExecutor

from coco.plumbing.paths import bundled


def test_slow_pages_do_not_shut_others_out(monkeypatch):
    monkeypatch.syspath_prepend(bundled("app"))
    from ui.queueing import queued

    everyone = threading.Barrier(4)

    def page(_):
        with queued():
            return everyone.wait(timeout=30)

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(page, range(4))) == [0, 1, 2, 3]
